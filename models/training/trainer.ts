import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { setImmediate } from 'node:timers/promises';
import { writeFile } from 'atomically';
import { Random } from '../../core/random';
import type { Ops } from '../ops';
import { decodeSafetensors, encodeSafetensors } from '../safetensors';
import { tf } from '../tensorflow/library';
import type { Tensor } from '../tensorflow/library';
import { gradientsOf } from '../tensorflow/native';
import { TensorFlowOps } from '../tensorflow/ops';
import { Parameters } from '../tensorflow/parameters';
import { initialising } from '../weights';
import type { Weights } from '../weights';
import { Optimiser } from './optimiser';
import type { Rule } from './optimiser';

/** What to learn: the batches, their loss, and which parameters may change. */
export interface Task {
  /** Gets the data of one step ready. All chance comes from `random`, so a resumed run sees the same batches. */
  prepare(step: number, random: Random): Promise<(ops: Ops<Tensor>) => Tensor>;
  rule(name: string, shape: number[]): Rule | undefined;
  /** The share of each rule's rate to use at a step. */
  schedule(step: number, steps: number): number;
  /** Larger gradients are scaled down to this norm. */
  clipNorm?: number;
}

export interface Run {
  steps: number;
  seed: number;
  /** `identity` describes the run, so that a checkpoint is never resumed with other data or settings. */
  checkpoint?: { path: string; identity: string; resume: boolean; everySeconds: number };
  /** `current` gives the weights as they stand. */
  onStep?(step: number, loss: number, current: () => Weights): void | Promise<void>;
  signal?: AbortSignal;
}

const MOMENT_PREFIX = /^(mean|square):/;

/** A short warm-up, a plateau, then a straight line to zero over the last `decayShare` of the steps. */
export function trapezoid(warmUpSteps: number, decayShare: number): Task['schedule'] {
  return (step, steps) => Math.min(1, step / warmUpSteps, (steps + 1 - step) / (decayShare * steps));
}

async function resumeFrom(checkpoint: Run['checkpoint']): Promise<{ step: number; saved: Weights }> {
  if (!checkpoint?.resume || !existsSync(checkpoint.path)) return { step: 0, saved: new Map() };
  const { metadata, weights } = decodeSafetensors(await readFile(checkpoint.path));
  if (metadata.identity !== checkpoint.identity)
    throw new Error(`${checkpoint.path} was made with other data or settings, so it cannot be resumed`);
  return { step: Number(metadata.step), saved: weights };
}

/** Trains from `start`, adding whatever parameters it lacks, and gives the whole model's weights. */
export async function train(
  task: Task,
  start: Weights,
  { steps, seed, checkpoint, onStep, signal }: Run,
): Promise<Weights> {
  const { step: done, saved } = await resumeFrom(checkpoint);
  const weights = new Map([...start, ...[...saved].filter(([name]) => !MOMENT_PREFIX.test(name))]);
  const parameters = new Parameters(initialising(weights, new Random(seed)));
  const optimiser = new Optimiser(saved);
  const ops = new TensorFlowOps(parameters, true);
  const current = (): Weights => new Map([...weights, ...parameters.snapshot()]);

  const takeStep = (step: number, lossOf: (ops: Ops<Tensor>) => Tensor): number => {
    // Variables come into being when the network first asks for them. Inference mode leaves batch statistics alone.
    if (parameters.variables.size === 0) tf.tidy(() => void lossOf(new TensorFlowOps(parameters)));
    const trained = [...parameters.variables].flatMap(([name, variable]) => {
      const rule = task.rule(name, weights.get(name)?.shape ?? []);
      return rule ? [{ name, variable, rule }] : [];
    });
    const { value, grads } = gradientsOf(
      () => lossOf(ops),
      trained.map(({ variable }) => variable),
    );
    const norm = Math.sqrt(tf.addN(Object.values(grads).map((gradient) => gradient.square().sum())).dataSync()[0]);
    if (!Number.isFinite(norm)) throw new Error(`Training diverged at step ${step}`);
    const shrink = Math.min(1, (task.clipNorm ?? Infinity) / norm);
    for (const { name, variable, rule } of trained) {
      const gradient = grads[variable.name];
      if (gradient)
        optimiser.update(
          name,
          variable,
          shrink < 1 ? gradient.mul(shrink) : gradient,
          { ...rule, rate: rule.rate * task.schedule(step, steps) },
          step,
        );
    }
    return value.dataSync()[0];
  };

  try {
    let savedAt = Date.now();
    for (let step = done + 1; step <= steps; step++) {
      const lossOf = await task.prepare(step, new Random(seed, step));
      const loss = tf.tidy(() => takeStep(step, lossOf));
      await onStep?.(step, loss, current);
      // TensorFlow blocks the thread, so a request to stop is only heard here.
      await setImmediate();
      if (checkpoint && (signal?.aborted || Date.now() - savedAt >= checkpoint.everySeconds * 1000)) {
        const state = new Map([...parameters.snapshot(), ...optimiser.moments.snapshot()]);
        await writeFile(
          checkpoint.path,
          encodeSafetensors({ metadata: { identity: checkpoint.identity, step: String(step) }, weights: state }),
        );
        savedAt = Date.now();
      }
      signal?.throwIfAborted();
    }
    return current();
  } finally {
    parameters.dispose();
    optimiser.moments.dispose();
  }
}
