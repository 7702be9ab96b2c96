import type { Ops } from '../ops';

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

function bilateralAttention<T>(ops: Ops<T>, name: string, level: Level<T>, guess: T, attention: Attention): T {
  const { multiScale, width } = level;
  const features = multiScale ? level.features : ops.conv(`${name}.conv1x1`, level.features, { out: width, kernel: 1 });
  const foreground = ops.sigmoid(guess);
  const branches: [string, T][] = [];
  if (attention.foregroundFirst) branches.push(['ori', ops.mul(features, foreground)]);
  if (attention.backgroundFirst) branches.push(['rev', ops.mul(features, ops.affine(foreground, -1, 1))]);
  if (branches.length === 0) branches.push(['plain', features]);
  const parts = branches.flatMap(([branch, attended]) =>
    multiScale
      ? MBAM_DILATIONS.map((dilation, i) => ops.conv(`${name}.${branch}_aspp.aspp${i + 1}.0`, attended, { out: width, kernel: i ? 3 : 1, dilation }))
      : [ops.conv(`${name}.${branch}_conv.0`, attended, { out: width, kernel: 3 })],
  );
  return ops.relu(ops.conv(`${name}.out_layer.0`, ops.concat(parts.map((part) => ops.relu(part))), { out: width, kernel: 3 }));
}

/** BiANet's decoder: each level adds a residual to the enlarged guess of the level before it. */
export function refine<T>(ops: Ops<T>, coarse: T, levels: Level<T>[], options: Attention & { alignCorners: boolean }): Refined<T> {
  const logits: T[] = [];
  let hidden = coarse;
  levels.forEach((level, index) => {
    const name = `td_layers.${index}.resi_layer`;
    const guess = ops.resize(logits.at(-1) ?? coarse, ops.side(level.features), options.alignCorners);
    hidden = bilateralAttention(ops, name, level, guess, options);
    logits.push(ops.add(guess, ops.conv(`${name}.out_layer.2`, hidden, { out: 1, kernel: 3, gain: RESIDUAL_GAIN })));
  });
  return { logits, hidden };
}

/** The logits that every network gives: the result `s1`, the coarser guesses, and each stream's own head. */
export const HEADS = ['s1', 's2', 's3', 's4', 's5', 's6', 'colour', 'depth'] as const;
export type Head = (typeof HEADS)[number];
