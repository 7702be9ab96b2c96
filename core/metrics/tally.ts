import type { Mask, Saliency } from '../raster';

export const LEVELS = 256;
export const EPSILON = Number.EPSILON;

/** How many pixels have each grey level, on the background and on the object. */
export type Histograms = [background: Float64Array, object: Float64Array];

/** All that most metrics need to know about a frame. */
export interface Tally {
  whole: Histograms;
  /** The four parts into which the object's centroid cuts the frame. */
  quadrants: Histograms[];
  /** Each grey level after stretching the prediction to 0…1. */
  stretched: Float64Array;
}

export function total(counts: ArrayLike<number>, weight: (level: number) => number = () => 1): number {
  let sum = 0;
  for (let level = 0; level < counts.length; level++) if (counts[level]) sum += counts[level] * weight(level);
  return sum;
}

function roundHalfToEven(value: number): number {
  const rounded = Math.round(value);
  return rounded - value === 0.5 && rounded % 2 ? rounded - 1 : rounded;
}

function centroid({ width, height, data }: Mask): [number, number] {
  let [count, sumX, sumY] = [0, 0, 0];
  for (let y = 0; y < height; y++) {
    const row = data.subarray(y * width, (y + 1) * width);
    const first = row.indexOf(1);
    if (first < 0) continue;
    for (let x = first, last = row.lastIndexOf(1); x <= last; x++) {
      count += row[x];
      sumX += row[x] * x;
      sumY += row[x] * y;
    }
  }
  return count ? [roundHalfToEven(sumX / count) + 1, roundHalfToEven(sumY / count) + 1] : [0, 0];
}

export function tally(prediction: Saliency, truth: Mask): Tally {
  const { width, height } = truth;
  const [cutX, cutY] = centroid(truth);
  const [levels, classes] = [prediction.data, truth.data];
  const counts = new Float64Array(4 * 2 * LEVELS);
  const countRuns = (from: number, to: number, offset: number): void => {
    for (let i = from; i < to;) {
      const start = i;
      const level = levels[i];
      const kind = classes[i];
      do i++;
      while (i < to && levels[i] === level && classes[i] === kind);
      counts[offset + kind * LEVELS + level] += i - start;
    }
  };
  for (let y = 0; y < height; y++) {
    const offset = y < cutY ? 0 : 4 * LEVELS;
    countRuns(y * width, y * width + cutX, offset);
    countRuns(y * width + cutX, (y + 1) * width, offset + 2 * LEVELS);
  }
  const part = (index: number): Float64Array => counts.subarray(index * LEVELS, (index + 1) * LEVELS);
  const quadrants = [0, 2, 4, 6].map((index): Histograms => [part(index), part(index + 1)]);
  const summed = (kind: number): Float64Array =>
    part(0).map((_, level) => quadrants.reduce((sum, quadrant) => sum + quadrant[kind][level], 0));
  const whole: Histograms = [summed(0), summed(1)];
  const present = [...whole[0].keys()].filter((level) => whole[0][level] + whole[1][level] > 0);
  const [low, high] = [present[0] / 255, present[present.length - 1] / 255];
  const stretched = Float64Array.from({ length: LEVELS }, (_, level) =>
    low === high ? level / 255 : (level / 255 - low) / (high - low),
  );
  return { whole, quadrants, stretched };
}
