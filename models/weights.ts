import type { Random } from '../core/random';
import type { Initial } from './ops';

export interface FloatTensor {
  shape: number[];
  data: Float32Array;
}

/** A matrix [inputs, outputs] of bytes, with one scale for each output. */
export interface QuantisedTensor {
  shape: number[];
  data: Int8Array;
  scale: Float32Array;
}

export type Tensor = FloatTensor | QuantisedTensor;
export type Weights = Map<string, Tensor>;

/** Where an engine gets the parameters that a network asks for. */
export type WeightSource = (name: string, shape: number[], initial: Initial) => Tensor;

export function elementCount(shape: readonly number[]): number {
  return shape.reduce((count, length) => count * length, 1);
}

export function stored(weights: Weights): WeightSource {
  return (name, shape) => {
    const tensor = weights.get(name);
    if (!tensor) throw new Error(`The model has no tensor ${name}`);
    if (tensor.shape.join() !== shape.join()) {
      throw new Error(`The model's tensor ${name} is ${tensor.shape.join('×')}, not ${shape.join('×')}`);
    }
    return tensor;
  };
}

/** Adds to `weights` whatever the network asks for and they lack. */
export function initialising(weights: Weights, random: Random): WeightSource {
  const existing = stored(weights);
  return (name, shape, initial) => {
    if (!weights.has(name)) {
      const data = new Float32Array(elementCount(shape));
      if ('fill' in initial) data.fill(initial.fill);
      else for (let i = 0; i < data.length; i++) data[i] = random.normal() * initial.deviation;
      weights.set(name, { shape, data });
    }
    return existing(name, shape, initial);
  };
}

export function floatsOf(tensor: Tensor): Float32Array {
  if (!('scale' in tensor)) return tensor.data;
  const { data, scale } = tensor;
  const floats = new Float32Array(data.length);
  for (let row = 0; row < data.length; row += scale.length) {
    for (let column = 0; column < scale.length; column++) floats[row + column] = data[row + column] * scale[column];
  }
  return floats;
}

/** Moves each tensor a share of the way to its namesake in `other`. Equal ones are not rounded again. */
export function blend(weights: Weights, other: Weights, share: number): Weights {
  return new Map(
    [...weights].map(([name, tensor]) => {
      const namesake = other.get(name);
      if (!namesake) return [name, tensor];
      const [from, to] = [floatsOf(tensor), floatsOf(namesake)];
      if (from.every((value, i) => value === to[i])) return [name, namesake];
      return [name, { shape: tensor.shape, data: from.map((value, i) => value + share * (to[i] - value)) }];
    }),
  );
}

/**
 * The step that keeps the weights of two neighbouring inputs, and also their sum, within a byte. x86 processors without
 * VNNI add two such products in 16 bits, and would clip a larger sum.
 */
export function stepForPair(a: number, b: number): number {
  return Math.max(Math.abs(a), Math.abs(b), Math.abs(a + b)) / 127;
}

export function quantise(tensor: Tensor): QuantisedTensor {
  if ('scale' in tensor) return tensor;
  const { shape, data: floats } = tensor;
  const columns = shape[1];
  const scale = new Float32Array(columns).fill(1e-12);
  for (let row = 0; row < floats.length; row += 2 * columns) {
    for (let column = 0; column < columns; column++)
      scale[column] = Math.max(scale[column], stepForPair(floats[row + column], floats[row + columns + column] ?? 0));
  }
  const data = new Int8Array(floats.length);
  floats.forEach((value, i) => (data[i] = Math.round(value / scale[i % columns])));
  return { shape, data, scale };
}
