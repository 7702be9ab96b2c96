import { availableParallelism, totalmem } from 'node:os';
import { forEachItem } from '../concurrency';
import type { Progress } from '../concurrency';
import type { FrameFiles } from '../dataset/dataset';
import { FileError, problemOf } from '../errors';
import type { Problem } from '../errors';
import { chooseDevice } from './devices';
import type { DeviceChoice } from './devices';
import { Inference } from './inference';

export interface BatchOptions extends Progress {
  device: DeviceChoice;
  onNotice?(notice: string): void;
}

/** A process is only worth starting for this many frames. */
const FRAMES_PER_PROCESS = 6;
const BYTES_PER_PROCESS = 2 ** 31;
/** While one frame is in the network, the next is read and the last is written. */
const FRAMES_IN_FLIGHT = 2;

/**
 * Runs `work` on each frame, and gives the problems of those that could not be read.
 * On a CPU, one single-threaded process for each core gets more done than threads that share a frame.
 */
export async function runBatch<Item extends FrameFiles>(
  frames: Item[],
  options: BatchOptions,
  work: (inference: Inference, frame: Item) => Promise<void>,
): Promise<Problem[]> {
  const device = await chooseDevice(options.device);
  const cores = availableParallelism();
  const count =
    device === 'cpu'
      ? Math.max(1, Math.floor(Math.min(cores, frames.length / FRAMES_PER_PROCESS, totalmem() / BYTES_PER_PROCESS)))
      : 1;
  const onFallback = options.device === 'auto' ? (notice: string): void => options.onNotice?.(notice) : undefined;
  const pool = Array.from(
    { length: count },
    () => new Inference(device, { threads: Math.min(8, Math.floor(cores / count)), onFallback }),
  );
  const problems: Problem[] = [];
  const attempt = (frame: Item, lane: number): Promise<void> =>
    work(pool[lane % count], frame).catch((error: unknown) => {
      if (!(error instanceof FileError)) throw error;
      problems.push(problemOf(error, frame.colour));
    });
  try {
    await forEachItem(frames, count * FRAMES_IN_FLIGHT, attempt, options);
  } finally {
    for (const inference of pool) inference.stop();
  }
  return problems;
}

/** A damaged frame is only reported, unless every frame is. */
export function requireSuccess(frameCount: number, failures: Problem[]): void {
  if (frameCount > 0 && failures.length === frameCount) throw new FileError(failures[0].path, failures[0].message);
}
