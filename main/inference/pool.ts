import { availableParallelism, totalmem } from 'node:os';
import type { Device } from '../../models/predictor';
import { forEachItem } from '../concurrency';
import type { Progress } from '../concurrency';
import type { FrameFiles } from '../dataset/dataset';
import { FileError, problemOf } from '../errors';
import type { Problem } from '../errors';
import { Inference } from './inference';
import type { InferenceOptions } from './inference';

/** A process is only worth starting for this many frames. */
const FRAMES_PER_PROCESS = { cpu: 4, gpu: 64 };
/** One process cannot decode and encode images as fast as a GPU runs the network. */
const MOST_GPU_PROCESSES = 4;
const GPU_BATCH = 4;
const BYTES_PER_PROCESS = 2 ** 31;
const EARLY_PROCESSES = 2;
/** While one batch is in the network, the next is read and the last is written. */
const BATCHES_IN_FLIGHT = 2;

/**
 * The processes that run a model over many frames.
 * On a CPU, one single-threaded process for each core gets more done than threads that share a frame.
 */
export class Pool {
  private readonly workers: Inference[] = [];
  private readonly most: number;

  constructor(
    private readonly device: Device,
    private readonly options: Progress & Pick<InferenceOptions, 'onFallback'>,
  ) {
    const limit = { cpu: Infinity, tensorflow: 1 }[device as string] ?? MOST_GPU_PROCESSES;
    this.most = Math.max(1, Math.floor(Math.min(limit, availableParallelism(), totalmem() / BYTES_PER_PROCESS)));
  }

  /** Loads the model while the folder is still being read. What is wrong with it is reported by the first frame. */
  warmUp(model: string): void {
    if (this.device !== 'cpu') return;
    for (const worker of this.grow(EARLY_PROCESSES)) worker.run('warmUp', model, {}).catch(() => {});
  }

  /** Runs `work` on each frame, and gives the problems of those that could not be read. */
  async run<Item extends FrameFiles>(
    frames: Item[],
    work: (inference: Inference, frame: Item) => Promise<void>,
  ): Promise<Problem[]> {
    const wanted = frames.length / FRAMES_PER_PROCESS[this.device === 'cpu' ? 'cpu' : 'gpu'];
    const batch = this.device !== 'cpu' && this.device !== 'tensorflow' && wanted >= 1 ? GPU_BATCH : undefined;
    const workers = this.grow(Math.max(1, Math.floor(wanted)), batch);
    const problems: Problem[] = [];
    const attempt = (frame: Item, lane: number): Promise<void> =>
      work(workers[lane % workers.length], frame).catch((error: unknown) => {
        if (!(error instanceof FileError)) throw error;
        problems.push(problemOf(error, frame.colour));
      });
    await forEachItem(frames, workers.length * BATCHES_IN_FLIGHT * (batch ?? 1), attempt, this.options);
    return problems;
  }

  stop(): void {
    for (const worker of this.workers) worker.stop();
  }

  private grow(count: number, batch?: number): Inference[] {
    const threads = Math.min(8, Math.floor(availableParallelism() / this.most));
    while (this.workers.length < Math.min(count, this.most))
      this.workers.push(new Inference(this.device, { threads, batch, onFallback: this.options.onFallback }));
    return this.workers;
  }
}

/** A damaged frame is only reported, unless every frame is. */
export function requireSuccess(frameCount: number, failures: Problem[]): void {
  if (frameCount > 0 && failures.length === frameCount) throw new FileError(failures[0].path, failures[0].message);
}
