import { EPSILON, total } from './tally';
import type { Histograms, Tally } from './tally';

function objectScore(counts: Float64Array, value: (level: number) => number): number {
  const count = total(counts);
  const mean = total(counts, value) / count;
  const deviation = count > 1 ? Math.sqrt(total(counts, (level) => (value(level) - mean) ** 2) / (count - 1)) : 0;
  return (2 * mean) / (mean * mean + 1 + deviation + EPSILON);
}

/** Structural similarity times the region's pixel count. An empty region counts for nothing. */
function regionScore([background, object]: Histograms, value: (level: number) => number): number {
  const count = total(background) + total(object);
  if (count === 0) return 0;
  const predicted = (total(background, value) + total(object, value)) / count;
  const actual = total(object) / count;
  const centred = (level: number): number =>
    Math.abs(value(level) - predicted) < 4 * EPSILON ? 0 : value(level) - predicted;
  const degrees = count - 1 + EPSILON;
  const variance =
    (total(background, (level) => centred(level) ** 2) + total(object, (level) => centred(level) ** 2)) / degrees;
  const actualVariance = (count * actual * (1 - actual)) / degrees;
  const covariance = (total(object, centred) * (1 - actual) - total(background, centred) * actual) / degrees;
  const agreement = 4 * predicted * actual * covariance;
  const spread = (predicted ** 2 + actual ** 2) * (variance + actualVariance);
  return count * (agreement !== 0 ? agreement / (spread + EPSILON) : Number(spread === 0));
}

/** The S-measure (Fan et al. 2017). */
export function structureMeasure({ whole: [background, object], quadrants, stretched }: Tally): number {
  const value = (level: number): number => stretched[level];
  const count = total(background) + total(object);
  const share = total(object) / count;
  if (share === 0) return 1 - total(background, value) / count;
  if (share === 1) return total(object, value) / count;
  const objects =
    share * objectScore(object, value) + (1 - share) * objectScore(background, (level) => 1 - value(level));
  const regions = quadrants.reduce((sum, quadrant) => sum + regionScore(quadrant, value), 0) / count;
  return Math.max(0, (objects + regions) / 2);
}
