import { readFile } from 'node:fs/promises';
import * as z from 'zod';
import { PAPER_SIDE, paperArchitectureSchema, paperStage } from './networks/paper';
import type { Head } from './networks/decoder';
import { STUDIO_SIDE, decoderStage, isQuantised, semanticStage } from './networks/studio';
import type { Ranges } from './onnx/calibrated-ops';
import { traceStage } from './onnx/trace';
import type { Stage } from './ops';
import { IMAGENET } from './planes';
import { decodeSafetensors, encodeSafetensors } from './safetensors';
import { elementCount, quantise, stored } from './weights';
import type { WeightSource, Weights } from './weights';

const MODEL_FORMAT = 1;

const architectureSchema = z.union([z.object({ name: z.literal('studio') }), paperArchitectureSchema]);
const rangesSchema = z.record(z.string(), z.tuple([z.number(), z.number(), z.number(), z.number()]));
export type Architecture = z.infer<typeof architectureSchema>;

export interface Model {
  architecture: Architecture;
  origin: string;
  licence: string;
  /** The keys of the frames that it, or a model that it came from, was fine-tuned on. */
  trainedOn?: string[];
  ranges?: Ranges;
  weights: Weights;
}

/** The whole network as one stage, as it is exported. */
export function wholeStage(architecture: Architecture): Stage<string, Head> {
  if (architecture.name !== 'studio') return paperStage(architecture);
  return {
    inputs: { planes: decoderStage.inputs.planes },
    run: (ops, { planes }) =>
      decoderStage.run(ops, { planes, ...semanticStage.run(ops, { colour: ops.slice(planes, 0, 3) }) }),
  };
}

export function preprocessingOf({ name }: Architecture): object {
  const depth =
    name === 'studio' ? 'nearness, validity and relief planes' : '8-bit, near is bright, repeated to three channels';
  return { side: name === 'studio' ? STUDIO_SIDE : PAPER_SIDE, resize: 'anti-aliased bilinear', ...IMAGENET, depth };
}

/** The tensors that an architecture uses, in its order. Throws where `source` lacks one. */
export function weightsFor(architecture: Architecture, source: WeightSource): Weights {
  const used: Weights = new Map();
  traceStage(
    wholeStage(architecture),
    (name, shape, initial) => used.set(name, source(name, shape, initial)).get(name)!,
    { int8: true },
  );
  return used;
}

export function parameterCount(weights: Weights): number {
  return [...weights].reduce(
    (sum, [name, { shape }]) => sum + (/\.running_(mean|var)$/.test(name) ? 0 : elementCount(shape)),
    0,
  );
}

export function quantised(weights: Weights): Weights {
  return new Map(
    [...weights].map(([name, tensor]) => [name, isQuantised(name, tensor.shape) ? quantise(tensor) : tensor]),
  );
}

export function encodeModel({ architecture, origin, licence, trainedOn, ranges, weights }: Model): Buffer {
  const metadata = {
    bianet_format: String(MODEL_FORMAT),
    architecture: JSON.stringify(architecture),
    preprocessing: JSON.stringify(preprocessingOf(architecture)),
    origin,
    licence,
    ...(trainedOn && { trained_on: trainedOn.join() }),
    ...(ranges && { int8_ranges: JSON.stringify(ranges) }),
  };
  return encodeSafetensors({ metadata, weights: quantised(weightsFor(architecture, stored(weights))) });
}

export async function readModel(path: string): Promise<Model> {
  const bytes = await readFile(path);
  try {
    const { metadata, weights } = decodeSafetensors(bytes);
    if (!metadata.bianet_format) throw new Error('it was not made by BiANet Studio');
    if (Number(metadata.bianet_format) > MODEL_FORMAT) throw new Error('it needs a newer version of BiANet Studio');
    const architecture = architectureSchema.safeParse(JSON.parse(metadata.architecture));
    if (!architecture.success) throw new Error('its architecture is unknown');
    const { origin, licence } = metadata;
    const ranges = metadata.int8_ranges ? rangesSchema.parse(JSON.parse(metadata.int8_ranges)) : undefined;
    return {
      architecture: architecture.data,
      ranges,
      origin,
      licence,
      trainedOn: metadata.trained_on?.split(','),
      weights,
    };
  } catch (cause) {
    const hint = /\.pth?$/i.test(path) ? '. Convert it with `bianet model import`' : '';
    throw new Error(`${path} is not a usable model: ${(cause as Error).message}${hint}`, { cause });
  }
}

/** The float network, with one output: `saliency` from 0 to 1. */
export function encodeOnnx({ architecture, weights }: Model): Uint8Array {
  const whole = wholeStage(architecture);
  return traceStage(
    { inputs: whole.inputs, run: (ops, inputs) => ({ saliency: ops.sigmoid(whole.run(ops, inputs).s1) }) },
    stored(weights),
  ).encode();
}
