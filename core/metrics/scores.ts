import { DEFAULT_THRESHOLD, threshold } from '../raster';
import type { Mask, Saliency } from '../raster';
import { boundaryIou, weightedF } from './spatial';
import { structureMeasure } from './structure';
import { EPSILON, LEVELS, tally, total } from './tally';

const BETA_SQUARED = 0.3;

export const METRIC_NAMES = {
  sMeasure: 'S-measure',
  maxF: 'max F',
  meanF: 'mean F',
  adaptiveF: 'adaptive F',
  maxE: 'max E',
  meanE: 'mean E',
  adaptiveE: 'adaptive E',
  weightedF: 'weighted F',
  mae: 'MAE',
  iou: 'IoU',
  boundaryIou: 'boundary IoU',
} as const;
export type Metric = keyof typeof METRIC_NAMES;
export const METRICS = Object.keys(METRIC_NAMES) as Metric[];
export type Scores = Record<Metric, number>;

/** One value for each threshold from 0 to 255. */
export type Curves = Record<'precision' | 'recall' | 'f' | 'e', number[]>;

export interface Measured {
  scores: Scores;
  curves: Curves;
}

interface Confusion {
  hits: number;
  strays: number;
  object: number;
  pixels: number;
}

function precisionOf({ hits, strays }: Confusion): number {
  return hits && hits / (hits + strays);
}

function recallOf({ hits, object }: Confusion): number {
  return hits && hits / object;
}

function fMeasure(confusion: Confusion): number {
  const [precision, recall] = [precisionOf(confusion), recallOf(confusion)];
  return precision && ((1 + BETA_SQUARED) * precision * recall) / (BETA_SQUARED * precision + recall);
}

/** The E-measure (Fan et al. 2018). */
function eMeasure({ hits, strays, object, pixels }: Confusion): number {
  const marked = hits + strays;
  const alignment = (predicted: number, actual: number): number => {
    const [a, b] = [predicted - marked / pixels, actual - object / pixels];
    return ((2 * a * b) / (a * a + b * b + EPSILON) + 1) ** 2 / 4;
  };
  let sum = object === 0 ? pixels - marked : marked;
  if (object > 0 && object < pixels) {
    sum =
      hits * alignment(1, 1) +
      strays * alignment(1, 0) +
      (object - hits) * alignment(0, 1) +
      (pixels - object - strays) * alignment(0, 0);
  }
  return sum / (pixels - 1 + EPSILON);
}

function curveScores({ f, e }: Curves): Pick<Scores, 'maxF' | 'meanF' | 'maxE' | 'meanE'> {
  return { maxF: Math.max(...f), meanF: total(f) / LEVELS, maxE: Math.max(...e), meanE: total(e) / LEVELS };
}

/** IoU and boundary IoU judge the mask that a user would get; the others stretch the prediction to 0…1 first. */
export function measure(prediction: Saliency, truth: Mask): Measured {
  const counted = tally(prediction, truth);
  const {
    whole: [background, foreground],
    stretched,
  } = counted;
  const [object, pixels] = [total(foreground), truth.data.length];
  const where = (marked: (level: number) => boolean): Confusion => {
    const weight = (level: number): number => Number(marked(level));
    return { hits: total(foreground, weight), strays: total(background, weight), object, pixels };
  };

  const steps = Array.from({ length: LEVELS }, (): Confusion => ({ hits: 0, strays: 0, object, pixels }));
  for (let level = 0; level < LEVELS; level++) {
    if (!background[level] && !foreground[level]) continue;
    const step = steps[Math.floor(stretched[level] * 255)];
    step.hits += foreground[level];
    step.strays += background[level];
  }
  for (let level = LEVELS - 2; level >= 0; level--) {
    steps[level].hits += steps[level + 1].hits;
    steps[level].strays += steps[level + 1].strays;
  }
  const curves = {
    precision: steps.map(precisionOf),
    recall: steps.map(recallOf),
    f: steps.map(fMeasure),
    e: steps.map(eMeasure),
  };

  const [onBackground, onObject] = [background, foreground].map((counts) => total(counts, (level) => stretched[level]));
  const adaptive = where((level) => stretched[level] >= Math.min(1, (2 * (onBackground + onObject)) / pixels));
  const binary = where((level) => level >= DEFAULT_THRESHOLD);
  const scores = {
    sMeasure: structureMeasure(counted),
    ...curveScores(curves),
    adaptiveF: fMeasure(adaptive),
    adaptiveE: eMeasure(adaptive),
    weightedF: weightedF(prediction, truth, counted),
    mae: (onBackground + object - onObject) / pixels,
    iou: object + binary.strays ? binary.hits / (object + binary.strays) : 1,
    boundaryIou: boundaryIou(threshold(prediction), truth),
  };
  return { scores, curves };
}

/** Averages frames. Max and mean F and E come from the averaged curves. */
export class ScoreBoard {
  count = 0;
  private readonly sums = Object.fromEntries(METRICS.map((metric) => [metric, 0])) as Scores;
  private readonly curveSums = {
    precision: new Float64Array(LEVELS),
    recall: new Float64Array(LEVELS),
    f: new Float64Array(LEVELS),
    e: new Float64Array(LEVELS),
  };

  add({ scores, curves }: Measured): void {
    this.count++;
    for (const metric of METRICS) this.sums[metric] += scores[metric];
    for (const [name, sums] of Object.entries(this.curveSums))
      curves[name as keyof Curves].forEach((value, level) => (sums[level] += value));
  }

  result(): Measured {
    const mean = (sum: number): number => sum / (this.count || 1);
    const curves = Object.fromEntries(
      Object.entries(this.curveSums).map(([name, sums]) => [name, Array.from(sums, mean)]),
    ) as Curves;
    const scores = Object.fromEntries(METRICS.map((metric) => [metric, mean(this.sums[metric])])) as Scores;
    return { scores: { ...scores, ...curveScores(curves) }, curves };
  }
}
