import type { ConvOptions, Ops } from '../ops';

/** Which of the two attention branches a level has. The paper's ablations switch them off. */
export interface Attention {
  foregroundFirst: boolean;
  backgroundFirst: boolean;
}

export interface Level<T> {
  features: T;
  /** MBAM where true, else BAM. */
  multiScale: boolean;
  width: number;
}

export interface Refined<T> {
  /** Each level's logits, coarse to fine. */
  logits: T[];
  /** What the finest level computed its residual from. */
  hidden: T;
}

const MBAM_DILATIONS = [1, 3, 5, 7];
/** Residuals start small, so that each level begins by passing the coarser guess through. */
const RESIDUAL_GAIN = 0.1;

type Branch = 'foreground' | 'background' | 'plain';

/** The authors wrote the decoder twice, with other names and small differences. Their checkpoints need both. */
export interface DecoderStyle {
  batchNorm: boolean;
  residualKernel: number;
  /** Levels count from the coarsest. */
  level(index: number): string;
  branch(branch: Branch, multiScale: boolean): string;
  layers: Record<'reduce' | 'join' | 'residual', string>;
}

export const PLAIN_STYLE: DecoderStyle = {
  batchNorm: false,
  residualKernel: 3,
  level: (index) => `td_layers.${index}.resi_layer`,
  branch: (branch, multiScale) =>
    `${{ foreground: 'ori', background: 'rev', plain: 'plain' }[branch]}_${multiScale ? 'aspp' : 'conv'}`,
  layers: { reduce: 'conv1x1', join: 'out_layer', residual: 'out_layer.2' },
};

export const BATCH_NORM_STYLE: DecoderStyle = {
  batchNorm: true,
  residualKernel: 1,
  level: (index) => `bams.${4 - index}`,
  branch: (branch) => `${{ foreground: 'ff', background: 'bf', plain: 'plain' }[branch]}_conv`,
  layers: { reduce: 'reduce', join: 'rgbd_pred_layer.enlayer', residual: 'rgbd_pred_layer.outlayer.0' },
};

export interface DecoderOptions extends Attention {
  style: DecoderStyle;
  alignCorners: boolean;
}

/** A convolution, perhaps a batch norm, and a ReLU, numbered from `first` as in a PyTorch `Sequential`. */
export function convUnit<T>(ops: Ops<T>, name: string, x: T, options: ConvOptions, batchNorm: boolean, first = 0): T {
  const convolved = ops.conv(`${name}.${first}`, x, options);
  return ops.relu(batchNorm ? ops.batchNorm(`${name}.${first + 1}`, convolved) : convolved);
}

function bilateralAttention<T>(ops: Ops<T>, name: string, level: Level<T>, guess: T, options: DecoderOptions): T {
  const { multiScale, width } = level;
  const { style } = options;
  const unit = (layer: string, x: T, kernel: number, dilation = 1): T =>
    convUnit(ops, `${name}.${layer}`, x, { out: width, kernel, dilation }, style.batchNorm);
  const features = multiScale
    ? level.features
    : ops.conv(`${name}.${style.layers.reduce}`, level.features, { out: width, kernel: 1 });
  const foreground = ops.sigmoid(guess);
  const branches: [Branch, T][] = [];
  if (options.foregroundFirst) branches.push(['foreground', ops.mul(features, foreground)]);
  if (options.backgroundFirst) branches.push(['background', ops.mul(features, ops.affine(foreground, -1, 1))]);
  if (branches.length === 0) branches.push(['plain', features]);
  const parts = branches.flatMap(([branch, attended]) => {
    const layer = style.branch(branch, multiScale);
    return multiScale
      ? MBAM_DILATIONS.map((dilation, i) => unit(`${layer}.aspp${i + 1}`, attended, i ? 3 : 1, dilation))
      : [unit(layer, attended, 3)];
  });
  return unit(style.layers.join, ops.concat(parts), 3);
}

/** BiANet's decoder: each level adds a residual to the enlarged guess of the level before it. */
export function refine<T>(ops: Ops<T>, coarse: T, levels: Level<T>[], options: DecoderOptions): Refined<T> {
  const { style } = options;
  const logits: T[] = [];
  let hidden = coarse;
  levels.forEach((level, index) => {
    const name = style.level(index);
    const guess = ops.resize(logits.at(-1) ?? coarse, ops.side(level.features), options.alignCorners);
    hidden = bilateralAttention(ops, name, level, guess, options);
    const residual = ops.conv(`${name}.${style.layers.residual}`, hidden, {
      out: 1,
      kernel: style.residualKernel,
      gain: RESIDUAL_GAIN,
    });
    logits.push(ops.add(guess, residual));
  });
  return { logits, hidden };
}

/** The logits that every network gives: the result `s1`, the coarser guesses, and each stream's own head. */
export const HEADS = ['s1', 's2', 's3', 's4', 's5', 's6', 'colour', 'depth'] as const;
export type Head = (typeof HEADS)[number];
