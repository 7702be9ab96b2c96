import { square } from '../core/raster';
import { clutteredFrame, renderedFrame } from '../core/trial-frames';
import { sigmoid } from '../core/upsample';
import type { Model } from './model';
import { PAPER_SIDE, paperStage } from './networks/paper';
import type { Ranges } from './onnx/calibrated-ops';
import { onnxRunner } from './onnx/runner';
import type { ConvOptions, Ops, Stage, Values } from './ops';
import { paperInputs } from './predictor';
import { stored } from './weights';

/** Room for frames that excite the network more than those it was measured on. */
const HEADROOM = 1.25;
/** In grey levels, on average. A model whose maps move by more stays in floats. */
const MOST_DIFFERENCE = 1.5;
/** Logits, which have one channel, stay floats. */
const LEAST_OUTPUTS = 16;

/** The same stage, which also gives the input and output of each wide convolution. */
function showingConvolutions<Input extends string>(stage: Stage<Input>): Stage<Input> {
  return {
    inputs: stage.inputs,
    run<T>(ops: Ops<T>, inputs: Record<Input, T>): Record<string, T> {
      const seen: Record<string, T> = {};
      const conv = (name: string, image: T, options: ConvOptions): T => {
        const result = ops.conv(name, image, options);
        if (options.out >= LEAST_OUTPUTS) Object.assign(seen, { [`0:${name}`]: image, [`2:${name}`]: result });
        return result;
      };
      const { s1 } = stage.run<T>(Object.assign(Object.create(ops), { conv }), inputs);
      return { ...seen, s1 };
    },
  };
}

function widen(ranges: Ranges, seen: Values): void {
  for (const [key, values] of Object.entries(seen)) {
    const [slot, name] = key.split(':');
    if (!name) continue;
    let [least, greatest] = [0, 0];
    for (let i = 0; i < values.length; i++) {
      if (values[i] < least) least = values[i];
      else if (values[i] > greatest) greatest = values[i];
    }
    const [range, at] = [(ranges[name] ??= [0, 0, 0, 0]), Number(slot)];
    range[at] = Math.min(range[at], HEADROOM * least);
    range[at + 1] = Math.max(range[at + 1], HEADROOM * greatest);
  }
}

/**
 * Measures the ranges that let one of the paper's VGG networks run as int8, and keeps them if its maps stay as they
 * were. The residual networks need their batch norms folded first, and stay in floats.
 */
export async function calibrated(model: Model): Promise<Model> {
  const { architecture, weights } = model;
  if (architecture.name !== 'vgg16' && architecture.name !== 'vgg11') return model;
  const [stage, size] = [paperStage(architecture), square(PAPER_SIDE)];
  const ranges: Ranges = {};
  const exact = await onnxRunner(showingConvolutions(stage), stored(weights), { int8: false });
  for (const frame of [1, 2].flatMap((seed) => [renderedFrame(seed, size), clutteredFrame(seed, size)]))
    widen(ranges, await exact.run(paperInputs(frame)));

  const quick = await onnxRunner(stage, stored(weights), { ranges });
  const differences: number[] = [];
  for (const seed of [3, 4]) {
    const inputs = paperInputs(renderedFrame(seed, size));
    const [{ s1: wanted }, { s1 }] = [await exact.run(inputs), await quick.run(inputs)];
    differences.push(
      (255 / s1.length) * s1.reduce((sum, logit, i) => sum + Math.abs(sigmoid(logit) - sigmoid(wanted[i])), 0),
    );
  }
  await Promise.all([exact.dispose(), quick.dispose()]);
  return { ...model, ranges: Math.max(...differences) <= MOST_DIFFERENCE ? ranges : undefined };
}
