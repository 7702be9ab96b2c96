/** How a parameter starts: a constant, or normal noise of some deviation. */
export type Initial = { fill: number } | { deviation: number };

export interface ConvOptions {
  out: number;
  kernel: number;
  stride?: number;
  dilation?: number;
  /** By default, what keeps the size at stride 1 and halves it at stride 2. */
  padding?: number;
  bias?: boolean;
  /** Scales the initial weights. */
  gain?: number;
}

export interface PoolOptions {
  kernel: number;
  stride?: number;
  padding?: number;
}

/**
 * What a network is written against. A value is an image (channels over a square grid) or a list of tokens
 * (channels for each). Where an engine keeps the batch and the channels is its own business.
 * Layers name their parameters as PyTorch would: `<name>.weight`, `<name>.bias`.
 */
export interface Ops<T> {
  channels(x: T): number;
  side(image: T): number;

  /** A learned value that broadcasts against tokens. */
  parameter(name: string, shape: number[], initial: Initial): T;
  conv(name: string, image: T, options: ConvOptions): T;
  linear(name: string, tokens: T, out: number, gain?: number): T;
  batchNorm(name: string, image: T): T;
  layerNorm(name: string, tokens: T): T;

  /** Layer normalisation without parameters. */
  standardise(tokens: T): T;
  relu(x: T): T;
  gelu(x: T): T;
  sigmoid(x: T): T;
  add(a: T, b: T): T;
  mul(a: T, b: T): T;
  affine(x: T, scale: number, offset: number): T;
  matmul(a: T, b: T, transposed: 'first' | 'second'): T;
  /** Self-attention over tokens whose channels are the queries, then the keys, then the values. */
  attention(packed: T, heads: number): T;

  concat(parts: T[]): T;
  slice(image: T, firstChannel: number, count: number): T;
  resize(image: T, side: number, alignCorners: boolean): T;
  maxPool(image: T, options: PoolOptions): T;
  /** Padding counts as zeros. */
  averagePool(image: T, options: PoolOptions): T;
  /** Spreads each four channels over 2×2 pixels. */
  depthToSpace(image: T): T;
  toTokens(image: T): T;
  toImage(tokens: T): T;
  /** Puts one token before the others, in every frame of the batch. */
  prependToken(token: T, tokens: T): T;
  sliceTokens(tokens: T, first: number, count: number): T;
}

export const LAYER_NORM_EPSILON = 1e-6;
export const BATCH_NORM_EPSILON = 1e-5;

export function convGeometry({
  kernel,
  stride = 1,
  dilation = 1,
  padding,
}: ConvOptions): Record<'kernel' | 'stride' | 'dilation' | 'padding', number> {
  return { kernel, stride, dilation, padding: padding ?? dilation * Math.floor((kernel - 1) / 2) };
}

export function outputSide(side: number, kernel: number, stride: number, padding: number): number {
  return Math.floor((side + 2 * padding - kernel) / stride) + 1;
}

/** Gives an engine's handle for a parameter. */
export type Declare<P> = (name: string, shape: number[], initial: Initial) => P;

/** The names, shapes and starting values of each layer's parameters, which both engines must agree on. */
export const layerParameters = {
  conv<P>(
    declare: Declare<P>,
    name: string,
    inputs: number,
    { out, kernel, bias = true, gain = 1 }: ConvOptions,
  ): [P, P?] {
    const weight = declare(`${name}.weight`, [out, inputs, kernel, kernel], {
      deviation: gain * Math.sqrt(2 / (inputs * kernel ** 2)),
    });
    return bias ? [weight, declare(`${name}.bias`, [out], { fill: 0 })] : [weight];
  },
  linear<P>(declare: Declare<P>, name: string, inputs: number, out: number, gain = 1): [P, P] {
    return [
      declare(`${name}.weight`, [inputs, out], { deviation: gain / Math.sqrt(inputs) }),
      declare(`${name}.bias`, [out], { fill: 0 }),
    ];
  },
  norm<P>(declare: Declare<P>, name: string, channels: number): [P, P] {
    return [declare(`${name}.weight`, [channels], { fill: 1 }), declare(`${name}.bias`, [channels], { fill: 0 })];
  },
  statistics<P>(declare: Declare<P>, name: string, channels: number): [P, P] {
    return [
      declare(`${name}.running_mean`, [channels], { fill: 0 }),
      declare(`${name}.running_var`, [channels], { fill: 1 }),
    ];
  },
};

/** A part of a network that an engine can run by itself: named inputs to named outputs. */
export interface Stage<Input extends string = string, Output extends string = string> {
  /** Without the batch: [channels, side, side] for an image, [tokens, channels] for tokens. */
  inputs: Record<Input, number[]>;
  run<T>(ops: Ops<T>, inputs: Record<Input, T>): Record<Output, T>;
}

export type Values<Name extends string = string> = Record<Name, Float32Array>;

/** A stage made ready on an engine. It takes and gives one frame, images channel by channel. */
export interface Runner<Input extends string = string, Output extends string = string> {
  run(inputs: Values<Input>): Promise<Values<Output>>;
  dispose(): Promise<void>;
}

export function mapValues<Key extends string, From, To>(
  record: Record<Key, From>,
  change: (value: From, key: Key) => To,
): Record<Key, To> {
  return Object.fromEntries(
    Object.entries<From>(record).map(([key, value]) => [key, change(value, key as Key)]),
  ) as Record<Key, To>;
}
