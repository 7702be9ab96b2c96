import { InvalidArgumentError } from 'commander';
import type { Command } from 'commander';
import { MOST_CLICKS } from '../../core/editing/simulation';
import { REASONS } from '../../core/risk';
import { sourceOf } from '../dataset/dataset';
import { requireSuccess, runBatch } from '../inference/batch';
import type { BatchOptions } from '../inference/batch';
import { resolveModel } from '../inference/catalogue';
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

async function prepare(
  folder: string,
  options: ModelOptions,
  label: string,
): Promise<Labelling & { model: string; batch: BatchOptions }> {
  const labelling = await openFolder(folder, options);
  const model = await resolveModel(options.model, labelling.workspace.folder);
  return {
    ...labelling,
    model,
    batch: { device: options.device, onNotice: warn, signal: interruption(), ...progressBar(label) },
  };
}

async function predict(folder: string, options: ModelOptions & { out: string; shard?: Shard }): Promise<void> {
  const { dataset, model, batch } = await prepare(folder, options, 'Predicting');
  const result = await predictFolder(dataset, { ...options, ...batch, model });
  warnOf([...dataset.problems, ...result.problems]);
  printResult(
    options,
    result,
    `Wrote ${result.written} maps to ${options.out}${result.upToDate ? `; ${result.upToDate} were up to date` : ''}`,
  );
}

async function triage(folder: string, options: ModelOptions): Promise<void> {
  const { dataset, model, batch } = await prepare(folder, options, 'Assessing');
  const assessed = new Map<string, { id: string; risk: number; reasons: string[] }>();
  const problems = await runBatch(dataset.frames, batch, async (inference, frame) => {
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

async function simulate(folder: string, options: ModelOptions & { fromEmpty?: boolean }): Promise<void> {
  const { model, batch, ...labelling } = await prepare(folder, options, 'Clicking');
  const labelled = labelledFrames(labelling);
  if (labelled.length === 0) throw new Error(`${folder} has no masks to compare with`);
  const results = new Map<string, { id: string; noc85: number; noc90: number; iou: number[] }>();
  const problems = await runBatch(labelled, batch, async (inference, frame) => {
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
    .action(predict);
  modelCommand(program, 'triage', 'list the frames by their risk of a wrong mask').action(triage);
  modelCommand(program, 'simulate', 'count the clicks that a simulated annotator needs')
    .option('--from-empty', 'start without the auto-mask')
    .action(simulate);
}
