import { clamp, emptyField } from './raster';
import type { Field } from './raster';

/** Whether the values in a depth file shrink (distance) or grow (disparity, most 8-bit maps) towards the camera. */
export type Polarity = 'near-is-small' | 'near-is-large';

/** How the values of one depth map become nearness. */
export interface DepthScale {
  polarity: Polarity;
  low: number;
  high: number;
  /** Distances are turned into disparity, in which planes are flat and near things get most of the range. */
  reciprocal: boolean;
}

const TRIMMED_SHARE = 0.005;
const RANGE_SAMPLES = 8000;
/** Keeps a map that was stretched down to zero from spending its whole range on the nearest pixels. */
const LARGEST_FAR_TO_NEAR = 8;

/** Sorted values from all over a map, without the missing ones. */
export function sampleValues({ data }: Field): Float32Array {
  const take = (stride: number): Float32Array => {
    const values = new Float32Array(Math.ceil(data.length / stride));
    let count = 0;
    for (let i = 0; i < data.length; i += stride) if (!Number.isNaN(data[i])) values[count++] = data[i];
    return values.subarray(0, count);
  };
  const sparse = take(Math.floor(data.length / RANGE_SAMPLES) | 1);
  return (sparse.length >= RANGE_SAMPLES / 20 ? sparse : take(1)).sort();
}

export function quantile(sorted: ArrayLike<number>, share: number): number {
  return sorted[Math.round(share * (sorted.length - 1))];
}

/** Finds a range that stray values do not stretch. */
export function fitDepthScale(depth: Field, polarity: Polarity, isDistance: boolean): DepthScale {
  const values = sampleValues(depth);
  let [low, high] = [quantile(values, TRIMMED_SHARE), quantile(values, 1 - TRIMMED_SHARE)];
  if (low === high) [low, high] = [quantile(values, 0), quantile(values, 1)];
  return { polarity, low: low ?? 0, high: high ?? 0, reciprocal: isDistance && polarity === 'near-is-small' };
}

/** Nearness runs from 0 (far) to 1 (near), and is NaN where depth is missing. */
export function toNearness(depth: Field, { polarity, low, high, reciprocal }: DepthScale): Field {
  const result = emptyField(depth);
  const [from, to] = [depth.data, result.data];
  const span = high - low || 1;
  if (reciprocal) {
    const near = Math.max(low, span / (LARGEST_FAR_TO_NEAR - 1));
    for (let i = 0; i < from.length; i++) {
      const beyond = clamp(from[i] - low, 0, span);
      to[i] = (near * (span - beyond)) / (span * (near + beyond));
    }
  } else {
    const [origin, slope] = polarity === 'near-is-large' ? [low, 1 / span] : [high, -1 / span];
    for (let i = 0; i < from.length; i++) to[i] = clamp((from[i] - origin) * slope, 0, 1);
  }
  return result;
}
