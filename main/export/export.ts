import { readFile } from 'node:fs/promises';
import { extname, posix, resolve, sep } from 'node:path';
import { forEachItem } from '../concurrency';
import type { Progress } from '../concurrency';
import { toCsv } from '../csv';
import { inputPathsOf, sourceOf } from '../dataset/dataset';
import { loadFrame, loadMask } from '../dataset/load';
import { holdOut } from '../dataset/split';
import { FileError, problemOf } from '../errors';
import type { Problem } from '../errors';
import { isWithin } from '../paths';
import { labelledFrames } from '../workspace/labels';
import type { Labelling } from '../workspace/labels';
import { Destination } from './destination';
import { WRITERS } from './formats';
import type { ExportOptions } from './options';

export interface ExportResult {
  out: string;
  count: number;
  problems: Problem[];
  notes: string[];
}

const ORIGIN_NAMES = { imported: 'imported', model: 'model accepted unchanged', edited: 'edited' };

/** Writes every frame that has ground truth. A damaged frame is reported and left out. */
export async function exportDataset(
  labelling: Labelling,
  options: ExportOptions,
  progress?: Progress,
): Promise<ExportResult> {
  const { dataset, workspace } = labelling;
  const out = resolve(options.out);
  const inputs = inputPathsOf(dataset);
  if (isWithin(dataset.root, out) && [...inputs].some((path) => path.startsWith(out + sep))) {
    throw new Error('An export cannot go among the dataset’s own files. Choose a new folder');
  }
  const frames = labelledFrames(labelling);
  if (frames.length === 0)
    throw new Error('Nothing to export: no mask has been accepted, and the folder has none of its own');
  const validation = holdOut(frames, options.validation, options.seed);
  const destination = await Destination.open(out, inputs);
  const writer = WRITERS[options.format]((path, bytes) => destination.write(path, bytes));
  const problems: Problem[] = [...workspace.problems];
  const rows: string[][] = [];

  const exportFrame = async ([index, files]: [number, (typeof frames)[number]]): Promise<void> => {
    const { id, truth } = files;
    const split = validation.size === 0 ? '' : validation.has(files) ? 'val' : 'train';
    const source = sourceOf(dataset, files, options.format === 'sod');
    const frame = await loadFrame(source);
    if (frame.problem) problems.push(frame.problem);
    await writer.add({ id, number: index + 1, split, source, frame, mask: await loadMask(truth.paths, frame.colour) });
    const { depth } = sourceOf(dataset, files);
    if (options.originalDepth && depth)
      await destination.write(posix.join(split, 'original-depth', id + extname(depth)), await readFile(depth));
    rows[index] = [
      id,
      split,
      ORIGIN_NAMES[truth.origin],
      files.colour,
      files.depth ?? '',
      workspace.reviewOf(files).tags.join('; '),
    ];
  };
  const skipDamaged = (error: unknown): void => {
    if (!(error instanceof FileError)) throw error;
    problems.push(problemOf(error, dataset.root));
  };

  try {
    await forEachItem([...frames.entries()], 4, (entry) => exportFrame(entry).catch(skipDamaged), progress);
    const exported = rows.filter(Boolean);
    if (exported.length === 0) throw new FileError(problems[0].path, problems[0].message);
    const notes = (await writer.finish?.()) ?? [];
    const pending = dataset.frames.filter((frame) => workspace.reviewOf(frame).state === 'edited').length;
    if (pending)
      notes.push(
        `The latest edits of ${pending} ${pending === 1 ? 'frame' : 'frames'} are not accepted yet, so they are not in this export.`,
      );
    await destination.write('manifest.csv', toCsv([['id', 'split', 'origin', 'colour', 'depth', 'tags'], ...exported]));
    await destination.commit({
      format: options.format,
      count: exported.length,
      validation: options.validation,
      seed: options.seed,
    });
    return { out, count: exported.length, problems, notes };
  } finally {
    await destination.discard();
  }
}
