import { audit } from '../dataset/audit';
import { sourceOf } from '../dataset/dataset';
import { holdOut } from '../dataset/split';
import type { Problem } from '../errors';
import { digest, stampOf } from '../files';
import { Supervisor } from '../processes/supervisor';
import { labelledFrames } from '../workspace/labels';
import type { Labelling } from '../workspace/labels';
import type { FramesRequest, TrainingEvent, TrainingFrame } from './protocol';
import { tensorFlowEnvironment } from './tensorflow-setup';
import type { TrainingMethods } from './worker';

const HELD_OUT_SHARE = 0.2;
const MOST_HELD_OUT = 60;

export interface Listener {
  signal?: AbortSignal;
  onEvent?(event: TrainingEvent): void;
}

/** One process for each job, because TensorFlow never gives all its memory back. */
export async function inTrainingProcess<Name extends keyof TrainingMethods>(
  method: Name,
  request: Parameters<TrainingMethods[Name]>[0],
  listener: Listener,
  background = false,
): Promise<Awaited<ReturnType<TrainingMethods[Name]>>> {
  const worker = new Supervisor<TrainingMethods>('training-worker.js', {
    ...tensorFlowEnvironment(),
    ...(background && { BIANET_BACKGROUND: '1' }),
  });
  try {
    return await worker.call(method, request, listener as never);
  } finally {
    worker.stop();
  }
}

/** The frames that have ground truth and can be read, with some held out that the model `from` has not learned. */
export async function trainingFrames(
  labelling: Labelling,
  seed: number,
  from?: string,
): Promise<Pick<FramesRequest, 'training' | 'validation' | 'identity'> & { problems: Problem[] }> {
  const { dataset } = labelling;
  const candidates = labelledFrames(labelling);
  const { problems, unusable } = await audit(dataset, candidates);
  const frames = candidates.filter(
    (frame) => ![sourceOf(dataset, frame).colour, ...frame.truth.paths].some((path) => unusable.has(path)),
  );
  if (frames.length === 0)
    throw new Error('Nothing to train on: no mask has been accepted, and the folder has none of its own');
  const learned = new Set(from ? (await (await import('../../models/model')).readModel(from)).trainedOn : []);
  const share = Math.min(HELD_OUT_SHARE, MOST_HELD_OUT / frames.length);
  const held = holdOut(frames, share, seed, ({ key }) => learned.has(key));
  const describe = (frame: (typeof frames)[number]): TrainingFrame => ({
    id: frame.id,
    key: frame.key,
    source: sourceOf(dataset, frame),
    truth: frame.truth.paths,
  });
  return {
    training: frames.filter((frame) => !held.has(frame)).map(describe),
    validation: [...held].slice(0, MOST_HELD_OUT).map(describe),
    identity: digest(
      JSON.stringify([
        frames.map(({ key }) => key),
        dataset.readings,
        await stampOf(...frames.flatMap(({ truth }) => truth.paths)),
      ]),
    ),
    problems: problems.filter(({ path }) => unusable.has(path)),
  };
}
