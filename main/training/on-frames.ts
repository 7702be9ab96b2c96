import { basename } from 'node:path';
import { intersectionOverUnion, threshold } from '../../core/raster';
import { quantised, readModel } from '../../models/model';
import type { Model } from '../../models/model';
import { BACKBONES } from '../../models/networks/backbones';
import { frozenStage } from '../../models/networks/studio';
import { onnxRunner } from '../../models/onnx/runner';
import { openPredictor } from '../../models/predictor';
import type { LabelledFrames } from '../../models/training/example';
import { fineTuneTask, planFineTuning } from '../../models/training/fine-tune-task';
import { PAPER_RECIPE, fromImageNet, paperTask } from '../../models/training/paper-task';
import type { Task } from '../../models/training/trainer';
import { stored } from '../../models/weights';
import { loadFrame, loadMask } from '../dataset/load';
import { digest, stampOf } from '../files';
import type { CallContext } from '../processes/supervisor';
import { loadPretrained } from './pretrained';
import type { FramesRequest, TrainingEvent, TrainingFrame, TrainingResult } from './protocol';
import { trainToFile } from './run';

const VALIDATIONS = 4;

function labelled(frames: TrainingFrame[]): LabelledFrames {
  return {
    count: frames.length,
    async load(index) {
      const frame = await loadFrame(frames[index].source);
      const truth = await loadMask(frames[index].truth, frame.colour);
      return { frame, truth: { ...truth, data: truth.data.map((value) => value * 255) } };
    },
  };
}

/** The IoU of each frame, with the model as it will be stored. */
async function score(model: Model, frames: LabelledFrames): Promise<number[]> {
  if (frames.count === 0) return [];
  const predictor = await openPredictor({ ...model, weights: quantised(model.weights) }, 'cpu');
  const scores: number[] = [];
  for (let index = 0; index < frames.count; index++) {
    const { frame, truth } = await frames.load(index);
    scores.push(
      intersectionOverUnion(
        threshold(predictor.saliency(await predictor.decode(await predictor.encode(frame)), frame)),
        threshold(truth),
      ),
    );
  }
  await predictor.dispose();
  return scores;
}

function mean(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / (values.length || 1);
}

async function startingModel({ start, seed, training }: FramesRequest): Promise<Model> {
  if ('model' in start) {
    const model = await readModel(start.model);
    // The ranges for int8 are those of the old weights.
    return { ...model, ranges: undefined, origin: `${basename(start.model)}, fine-tuned on ${training.length} frames` };
  }
  const { architecture, backbone = BACKBONES[architecture.name].pretrained.repository } = start;
  const weights = fromImageNet(architecture, await loadPretrained(backbone), seed);
  return {
    architecture,
    weights,
    origin: `Trained from ${basename(backbone)} on ${training.length} frames`,
    licence: 'Those of the ImageNet weights and of the training frames',
  };
}

async function taskFor(
  { architecture, weights, trainedOn }: Model,
  request: FramesRequest,
): Promise<{ task: Task; steps: number }> {
  if (architecture.name === 'studio') {
    const learned = new Set(trainedOn);
    const { lessons, steps } = planFineTuning(request.training, ({ key }) => learned.has(key));
    return {
      task: fineTuneTask(labelled(lessons), await onnxRunner(frozenStage(0), stored(weights)), request.seed),
      steps,
    };
  }
  const frames = labelled(request.training);
  const batch = request.batch ?? PAPER_RECIPE.batch;
  return {
    task: paperTask(architecture, frames, batch, request.seed),
    steps: Math.ceil((PAPER_RECIPE.epochs * frames.count) / batch),
  };
}

export async function trainOnFrames(
  request: FramesRequest,
  { emit, signal }: CallContext<TrainingEvent>,
): Promise<TrainingResult> {
  const model = await startingModel(request);
  const validation = labelled(request.validation);
  const { task, steps: usualSteps } = await taskFor(model, request);
  const steps = request.steps ?? usualSteps;
  const before = await score(model, validation);
  emit({ step: 0, steps, validation: mean(before) });
  const startStamp = 'model' in request.start ? await stampOf(request.start.model) : request.start;
  const trainedOn = [...new Set([...(model.trainedOn ?? []), ...request.training.map(({ key }) => key)])];
  await trainToFile(task, { ...model, trainedOn }, request, {
    steps,
    signal,
    identity: digest(JSON.stringify([request.identity, startStamp, request.seed, request.batch])),
    everySeconds: model.architecture.name === 'studio' ? 15 : 300,
    async onStep(step, loss, current) {
      const validates = step < steps && step % Math.ceil(steps / VALIDATIONS) === 0 && validation.count > 0;
      emit({
        step,
        steps,
        loss,
        validation: validates ? mean(await score({ ...model, weights: current() }, validation)) : undefined,
      });
    },
  });
  const after = await score(await readModel(request.out), validation);
  emit({ step: steps, steps, validation: mean(after) });
  return {
    before: mean(before),
    after: mean(after),
    frames: request.validation.map(({ id }, i) => ({ id, before: before[i], after: after[i] })),
  };
}
