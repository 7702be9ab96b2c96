import { rm } from 'node:fs/promises';
import { calibrated } from '../../models/calibration';
import { encodeModel } from '../../models/model';
import type { Model } from '../../models/model';
import { train } from '../../models/training/trainer';
import type { Run, Task } from '../../models/training/trainer';
import type { Weights } from '../../models/weights';
import { writeDurably } from '../files';
import type { RunRequest } from './protocol';

/** Trains with a checkpoint beside the output, and writes the model once the run is complete. */
export async function trainToFile(
  task: Task,
  model: Model,
  { out, seed, resume }: RunRequest,
  run: Omit<Run, 'seed' | 'checkpoint'> & { identity: string; everySeconds: number },
  finish = (weights: Weights): Weights => weights,
): Promise<void> {
  const checkpoint = { path: `${out}.checkpoint`, identity: run.identity, resume, everySeconds: run.everySeconds };
  const weights = finish(await train(task, model.weights, { ...run, seed, checkpoint }));
  await writeDurably(out, encodeModel(await calibrated({ ...model, weights })));
  await rm(checkpoint.path, { force: true });
}
