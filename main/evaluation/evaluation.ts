import { readdir } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { join, parse } from 'node:path';
import { METRICS, METRIC_NAMES, ScoreBoard, measure } from '../../core/metrics/scores';
import type { Measured, Scores } from '../../core/metrics/scores';
import { sameSize } from '../../core/raster';
import type { Saliency, Size } from '../../core/raster';
import { resizeSmooth } from '../../core/resample';
import { toColour } from '../codecs/colour';
import { readImage } from '../codecs/decode';
import { toMask } from '../codecs/mask';
import { forEachItem } from '../concurrency';
import type { Progress } from '../concurrency';
import { toCsv } from '../csv';
import { naturalOrder } from '../dataset/dataset';
import { isImageName } from '../dataset/walk';
import { FileError, problemOf } from '../errors';
import type { Problem } from '../errors';
import { Supervisor } from '../processes/supervisor';

/** A process is only worth starting for this many. */
const FILES_PER_PROCESS = 40;

export interface Evaluation extends Measured {
  name: string;
  frames: { id: string; scores: Scores }[];
  /** Frames that have ground truth but no usable prediction. They are not in the scores. */
  missing: string[];
  problems: Problem[];
}

/** The images of a folder, by stem. */
export async function imagesIn(folder: string): Promise<Map<string, string>> {
  const names = (await readdir(folder)).filter(isImageName).sort(naturalOrder);
  return new Map(names.map((name) => [parse(name).name.normalize(), join(folder, name)]));
}

export async function readSaliency(path: string, size?: Size): Promise<Saliency> {
  const saliency = await readImage(path, 'numbers', (image): Saliency => {
    if (image.channels === 1 && image.data instanceof Uint8Array)
      return { width: image.width, height: image.height, data: image.data };
    const { width, height, data } = toColour(image);
    return {
      width,
      height,
      data: new Uint8Array(width * height).map(
        (_, i) => 0.299 * data[3 * i] + 0.587 * data[3 * i + 1] + 0.114 * data[3 * i + 2] + 0.5,
      ),
    };
  });
  return !size || sameSize(saliency, size) ? saliency : resizeSmooth(saliency, size);
}

export async function evaluate<Item extends { id: string }>(
  name: string,
  items: Item[],
  measureItem: (item: Item, lane: number) => Promise<Measured | undefined>,
  progress?: Progress,
  lanes = 4,
): Promise<Evaluation> {
  const board = new ScoreBoard();
  const scored = new Map<Item, Scores>();
  const problems: Problem[] = [];
  const scoreItem = async (item: Item, lane: number): Promise<void> => {
    const measured = await measureItem(item, lane).catch((error: unknown) => {
      if (!(error instanceof FileError)) throw error;
      problems.push(problemOf(error, item.id));
    });
    if (!measured) return;
    board.add(measured);
    scored.set(item, measured.scores);
  };
  await forEachItem(items, lanes, scoreItem, progress);
  if (scored.size === 0)
    throw new Error(`None of the ${items.length} frames with ground truth has a usable prediction from ${name}`);
  const frames = items.flatMap((item) => (scored.has(item) ? [{ id: item.id, scores: scored.get(item)! }] : []));
  return {
    name,
    ...board.result(),
    frames,
    missing: items.filter((item) => !scored.has(item)).map(({ id }) => id),
    problems,
  };
}

export async function measureFiles(paths: { prediction: string; truth: string }): Promise<Measured> {
  const truth = await readImage(paths.truth, 'numbers', toMask);
  return measure(await readSaliency(paths.prediction, truth), truth);
}

export async function evaluateFolder(
  predictionFolder: string,
  truthFolder: string,
  progress?: Progress,
): Promise<Evaluation> {
  const [predictions, truths] = await Promise.all([imagesIn(predictionFolder), imagesIn(truthFolder)]);
  if (truths.size === 0) throw new Error(`${truthFolder} holds no masks`);
  const count = Math.min(availableParallelism(), Math.floor(truths.size / FILES_PER_PROCESS));
  const workers = Array.from(
    { length: count > 1 ? count : 0 },
    () => new Supervisor<{ measureFiles: typeof measureFiles }>('scoring-worker.js'),
  );
  const measureItem = async (
    { id, truth }: { id: string; truth: string },
    lane: number,
  ): Promise<Measured | undefined> => {
    const prediction = predictions.get(id);
    if (!prediction) return undefined;
    return workers.length
      ? workers[lane % count].call('measureFiles', { prediction, truth })
      : measureFiles({ prediction, truth });
  };
  try {
    return await evaluate(
      predictionFolder,
      [...truths].map(([id, truth]) => ({ id, truth })),
      measureItem,
      progress,
      3 * Math.max(1, count),
    );
  } finally {
    for (const worker of workers) worker.stop();
  }
}

export function evaluationsToCsv(evaluations: Evaluation[]): string {
  const rows = evaluations.flatMap(({ name, frames, scores }) =>
    [...frames, { id: '(all)', scores }].map((frame) => [
      name,
      frame.id,
      ...METRICS.map((metric) => frame.scores[metric]),
    ]),
  );
  return toCsv([['source', 'id', ...METRICS], ...rows]);
}

export function evaluationsToTable(evaluations: Evaluation[]): string {
  const rows = [
    ['', ...evaluations.map(({ name }) => name)],
    ['frames', ...evaluations.map(({ frames }) => String(frames.length))],
    ...METRICS.map((metric) => [METRIC_NAMES[metric], ...evaluations.map(({ scores }) => scores[metric].toFixed(4))]),
  ];
  return rows
    .map(
      ([label, ...cells]) =>
        label.padEnd(14) + cells.map((cell, i) => cell.padStart(Math.max(6, rows[0][i + 1].length) + 2)).join(''),
    )
    .join('\n');
}
