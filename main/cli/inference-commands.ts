import { InvalidArgumentError } from 'commander';
import type { Command } from 'commander';
import { MOST_CLICKS } from '../../core/editing/simulation';
import { REASONS } from '../../core/risk';
import { sourceOf } from '../dataset/dataset';
import { resolveModel } from '../inference/catalogue';
import { chooseDevice } from '../inference/devices';
import { Pool, requireSuccess } from '../inference/pool';
import { predictFolder } from '../inference/predict-folder';
import { labelledFrames } from '../workspace/labels';
import type { Labelling } from '../workspace/labels';
import { openFolder } from './dataset-commands';
import { modelCommand } from './options';
import type { ModelOptions } from './options';
import { interruption, printResult, progressBar, warn, warnOf } from './output';

type Shard = { index: number; count: number };

/** Numbered from 0, as Slurm's arrays usually are. Shard n of n is shard 0, so numbering from 1 covers every frame too. */
function parseShard(text: string): Shard {
  const [index, count] = (/^(\d+)\/(\d+)$/.exec(text)?.slice(1) ?? []).map(Number);
  if (!(count >= 1 && index <= count))
    throw new InvalidArgumentError('Give i/n, with i from 0 to n − 1 or from 1 to n.');
  return { index: index % count, count };
}

type Ready = Labelling & { model: string; pool: Pool };

/** Turns work on an open folder and a running model into a command's action. */
function withModel<Options extends ModelOptions>(
  label: string,
  work: (ready: Ready, options: Options) => Promise<void>,
): (folder: string, options: Options) => Promise<void> {
  return async (folder, options) => {
    const onFallback = options.device === 'auto' ? warn : undefined;
    const pool = new Pool(await chooseDevice(options.device), {
      onFallback,
      signal: interruption(),
      ...progressBar(label),
    });
    try {
      // A workspace's own models are not known yet.
      await resolveModel(options.model).then(
        (model) => pool.warmUp(model),
        () => {},
      );
      const labelling = await openFolder(folder, options);
      await work({ ...labelling, pool, model: await resolveModel(options.model, labelling.workspace.folder) }, options);
    } finally {
      pool.stop();
    }
  };
}

async function predict(
  { dataset, model, pool }: Ready,
  options: ModelOptions & { out: string; shard?: Shard },
): Promise<void> {
  const result = await predictFolder(dataset, { ...options, pool, model });
  warnOf([...dataset.problems, ...result.problems]);
  printResult(
    options,
    result,
    `Wrote ${result.written} maps to ${options.out}${result.upToDate ? `; ${result.upToDate} were up to date` : ''}`,
  );
}

async function triage({ dataset, model, pool }: Ready, options: ModelOptions): Promise<void> {
  const assessed = new Map<string, { id: string; risk: number; reasons: string[] }>();
  const problems = await pool.run(dataset.frames, async (inference, frame) => {
    const { risk, reasons } = await inference.run('assess', model, { source: sourceOf(dataset, frame, options.depth) });
    assessed.set(frame.id, { id: frame.id, risk, reasons: reasons.map((reason) => REASONS[reason]) });
  });
  requireSuccess(dataset.frames.length, problems);
  warnOf(problems);
  const frames = dataset.frames.flatMap(({ id }) => assessed.get(id) ?? []).sort((a, b) => b.risk - a.risk);
  printResult(
    options,
    { frames },
    frames.map(({ id, risk, reasons }) => `${risk.toFixed(3)}  ${id}  ${reasons.join('; ')}`).join('\n'),
  );
}

async function simulate(
  { model, pool, ...labelling }: Ready,
  options: ModelOptions & { fromEmpty?: boolean },
): Promise<void> {
  const labelled = labelledFrames(labelling);
  if (labelled.length === 0) throw new Error(`${labelling.dataset.root} has no masks to compare with`);
  const results = new Map<string, { id: string; noc85: number; noc90: number; iou: number[] }>();
  const problems = await pool.run(labelled, async (inference, frame) => {
    const job = {
      source: sourceOf(labelling.dataset, frame, options.depth),
      truth: frame.truth.paths,
      fromEmpty: Boolean(options.fromEmpty),
    };
    const { scores, ...clicks } = await inference.run('simulate', model, job);
    results.set(frame.id, { id: frame.id, ...clicks, iou: scores });
  });
  requireSuccess(labelled.length, problems);
  warnOf(problems);
  const frames = labelled.flatMap(({ id }) => results.get(id) ?? []);
  const mean = (of: (frame: (typeof frames)[number]) => number): number =>
    frames.reduce((sum, frame) => sum + of(frame), 0) / frames.length;
  const summary = {
    count: frames.length,
    noc85: mean(({ noc85 }) => noc85),
    noc90: mean(({ noc90 }) => noc90),
    startIou: mean(({ iou }) => iou[0]),
    unreached90: frames.filter(({ iou }) => iou[iou.length - 1] < 0.9).length,
  };
  const text = `${summary.count} frames start at IoU ${summary.startIou.toFixed(3)}. Mean clicks to IoU 0.85: ${summary.noc85.toFixed(2)}; to 0.9: ${summary.noc90.toFixed(2)} (${summary.unreached90} not there after ${MOST_CLICKS})`;
  printResult(options, { ...summary, frames }, text);
}

export function addInferenceCommands(program: Command): void {
  modelCommand(program, 'predict', 'write a saliency map for each frame')
    .requiredOption('--out <dir>', 'where to write')
    .option('--shard <i/n>', 'do only every n-th frame', parseShard)
    .action(withModel('Predicting', predict));
  modelCommand(program, 'triage', 'list the frames by their risk of a wrong mask').action(
    withModel('Assessing', triage),
  );
  modelCommand(program, 'simulate', 'count the clicks that a simulated annotator needs')
    .option('--from-empty', 'start without the auto-mask')
    .action(withModel('Clicking', simulate));
}
