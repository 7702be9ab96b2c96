import { findComponents } from './components';
import { quantile, sampleValues } from './depth';
import { emptyField, square } from './raster';
import type { Field } from './raster';
import { boxBlur, resizeLinear, resizeNearest } from './resample';
import { sigmoid } from './upsample';

export const REASONS = {
  'nothing-found': 'No object stands out',
  'nearest-not-target': 'The nearest object is not the target, so depth may mislead',
  'coarse-depth': 'Depth is too coarse to show the object, and colour is confusing',
  'missing-depth': 'Depth is missing on much of the object',
  'heads-disagree': 'Colour alone suggests another mask',
  'several-objects': 'Several objects compete',
  uncertain: 'The model is unsure of the outline',
} as const;
export type Reason = keyof typeof REASONS;

export interface Assessment {
  /** From 0 to 1: roughly the share of the mask that is expected to be wrong. */
  risk: number;
  reasons: Reason[];
}

const GRID = square(80);
const WORTH_A_REASON = 0.16;

function probabilities(logits: Field): Float32Array {
  return resizeLinear(logits, GRID).data.map(sigmoid);
}

/** One minus the IoU of two soft masks. */
function disagreement(a: Float32Array, b: Float32Array): number {
  let [both, either] = [0, 1e-6];
  for (let i = 0; i < a.length; i++) {
    both += Math.min(a[i], b[i]);
    either += Math.max(a[i], b[i]);
  }
  return 1 - both / either;
}

function depthCues(nearness: Field, mask: Float32Array): { missing: number; contrast: number; upstaged: boolean } {
  const nearby = boxBlur({ ...GRID, data: mask }, 3).data;
  const valuesWhere = (test: (index: number) => boolean): Float32Array =>
    sampleValues({ ...GRID, data: nearness.data.map((value, i) => (test(i) ? value : NaN)) });
  const inside = valuesWhere((i) => mask[i] === 1);
  const beside = valuesWhere((i) => mask[i] === 0 && nearby[i] > 0);
  const level = quantile(inside, 0.5);
  // The floor in front is always nearer, so a rival has to stand out from its own row.
  const rivals = emptyField(GRID);
  for (let y = 0; y < GRID.height; y++) {
    const row = nearness.data.subarray(y * GRID.width, (y + 1) * GRID.width);
    const usual = quantile(row.filter((value) => !Number.isNaN(value)).sort(), 0.3);
    row.forEach(
      (value, x) =>
        (rivals.data[y * GRID.width + x] = Number(
          !nearby[y * GRID.width + x] && value > level + 0.1 && value > usual + 0.2,
        )),
    );
  }
  return {
    missing: 1 - inside.length / (mask.reduce((sum, value) => sum + value, 0) || 1),
    contrast: Math.abs(level - quantile(beside, 0.5)),
    upstaged: rivals.data.reduce((sum, value) => sum + value, 0) > 0.03 * mask.length,
  };
}

/** Judges a prediction without ground truth, from the logits of the network's heads and from the depth that it saw. */
export function assess(heads: Record<'s1' | 'colour' | 'depth', Field>, nearness: Field | undefined): Assessment {
  const fused = probabilities(heads.s1);
  const mask = fused.map((value) => Number(value >= 0.5));
  if (!mask.includes(1)) return { risk: 1, reasons: nearness ? ['nothing-found'] : ['nothing-found', 'missing-depth'] };
  const decided = (logits: Field): Float32Array => probabilities(logits).map((value) => Number(value >= 0.5));
  const doubt = disagreement(fused, mask);
  const { areas } = findComponents({ ...GRID, data: Uint8Array.from(mask) });
  const besideLargest = 1 - Math.max(...areas) / areas.reduce((sum, area) => sum + area);
  const fromColour = disagreement(decided(heads.colour), mask);
  const fromDepth = nearness ? disagreement(decided(heads.depth), mask) : 0.5;
  const cues = nearness && depthCues(resizeNearest(nearness, GRID), mask);
  const missing = cues?.missing ?? 1;
  // Most large errors are a wrong choice among objects, so doubt counts more where there are several.
  const risk =
    1 - Math.exp(-(1.6 * doubt * (1 + 2 * besideLargest) + 0.06 * fromColour + 0.01 * (fromDepth + missing)));

  const reasons: Reason[] = [];
  if (risk >= WORTH_A_REASON) {
    if (cues?.upstaged && fromDepth > 0.5) reasons.push('nearest-not-target');
    if (cues && cues.contrast < 0.08 && fromDepth > 0.5) reasons.push('coarse-depth');
    if (fromColour > 0.3) reasons.push('heads-disagree');
    if (besideLargest > 0.15) reasons.push('several-objects');
    if (doubt > 0.12 || reasons.length === 0) reasons.push('uncertain');
  }
  if (missing > 0.3) reasons.push('missing-depth');
  return { risk, reasons };
}
