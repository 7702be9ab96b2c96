import { mkdir, realpath } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { inputPathsOf, sourceOf } from '../dataset/dataset';
import type { Dataset, FrameFiles } from '../dataset/dataset';
import { unlessMissing } from '../errors';
import type { Problem } from '../errors';
import { digest, readEnds, stampOf } from '../files';
import { requireSuccess } from './pool';
import type { Pool } from './pool';

export interface PredictOptions {
  pool: Pool;
  out: string;
  model: string;
  depth: boolean;
  shard?: { index: number; count: number };
}

const LABEL = 'BiANet Studio';

/** Writes a saliency map for each frame. Each file says what it was made from, so a second run skips those that are up to date. */
export async function predictFolder(
  dataset: Dataset,
  options: PredictOptions,
): Promise<{ written: number; upToDate: number; problems: Problem[] }> {
  const { model, shard = { index: 0, count: 1 } } = options;
  await mkdir(options.out, { recursive: true });
  const out = await realpath(resolve(options.out));
  const inputFolders = await Promise.all(
    [...new Set([...inputPathsOf(dataset)].map((path) => dirname(path)))].map((folder) => realpath(folder)),
  );
  if (inputFolders.includes(out))
    throw new Error(`${out} holds the dataset’s own files. Choose another folder for the predictions`);

  const modelStamp = await stampOf(model);
  const frames = dataset.frames.filter((_, index) => index % shard.count === shard.index);
  const pending: (FrameFiles & { label: string })[] = [];
  for (const frame of frames) {
    const { colour, depth, readings, override } = sourceOf(dataset, frame, options.depth);
    const label = `${LABEL} ${digest(JSON.stringify([modelStamp, frame.colour, await stampOf(colour, depth ?? colour).catch(() => ''), readings, override]))}`;
    const path = join(out, `${frame.id}.png`);
    const existing = await unlessMissing(readEnds(path, 512, 12));
    const whole = existing?.tail.includes('IEND');
    if (whole && !existing?.head.includes(LABEL))
      throw new Error(`${path} is in the way, and is not an earlier prediction. Choose another folder`);
    if (!whole || !existing?.head.includes(label)) pending.push({ ...frame, label });
  }

  const depthProblems: Problem[] = [];
  const failures = await options.pool.run(pending, async (inference, frame) => {
    const { problem } = await inference.run('predictToFile', model, {
      source: sourceOf(dataset, frame, options.depth),
      out: join(out, `${frame.id}.png`),
      label: frame.label,
    });
    if (problem) depthProblems.push(problem);
  });
  requireSuccess(frames.length, failures);
  return {
    written: pending.length - failures.length,
    upToDate: frames.length - pending.length,
    problems: [...failures, ...depthProblems],
  };
}
