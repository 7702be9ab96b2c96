import { distanceTo } from '../distance';
import { boundingBox, crop, growBox, intersectionOverUnion, joinBoxes } from '../raster';
import type { Box, Mask, Saliency } from '../raster';
import { EPSILON, total } from './tally';
import type { Tally } from './tally';

const RADIUS = 3;
const BELL = [-3, -2, -1, 0, 1, 2, 3].map((offset) => Math.exp(-(offset * offset) / 50));
const TAPS = Float64Array.from(BELL, (weight) => weight / total(BELL));
/** An error this far from the object weighs within 2⁻¹⁶ of the most that it can. */
const FAR = 80;
const DISCOUNTS = Float64Array.from({ length: FAR * FAR }, (_, squared) => 0.5 ** (Math.sqrt(squared) / 5));

function blurAt(values: Float32Array, first: number, step: number): number {
  let sum = 0;
  for (let tap = 0; tap <= 2 * RADIUS; tap++) sum += TAPS[tap] * values[first + tap * step];
  return sum;
}

/** The weighted F-measure (Margolin et al. 2014). */
export function weightedF(prediction: Saliency, truth: Mask, { whole, stretched }: Tally): number {
  const tight = boundingBox(truth);
  if (!tight) return 0;
  const box = growBox(tight, FAR, truth);
  const { width, height } = box;
  const [levels, inside] = [crop(prediction, box).data, crop(truth, box)];
  const { squared, nearest } = distanceTo(inside, 1);

  let falsePositives = 2 * total(whole[0], (level) => stretched[level]);
  for (let i = 0; i < levels.length; i++) {
    if (levels[i] && squared[i] > 0 && squared[i] < FAR * FAR)
      falsePositives -= stretched[levels[i]] * DISCOUNTS[squared[i]];
  }

  // A miss is forgiven as far as its neighbourhood is right. Outside the object, the nearest object pixel stands in.
  const [left, top] = [tight.x - box.x, tight.y - box.y];
  const line = new Float32Array(tight.width + 2 * RADIUS);
  const blurredRows = new Float32Array(tight.width * (tight.height + 2 * RADIUS));
  for (let y = Math.max(0, top - RADIUS); y < Math.min(height, top + tight.height + RADIUS); y++) {
    for (let x = Math.max(0, left - RADIUS), end = Math.min(width, left + tight.width + RADIUS); x < end; x++) {
      line[x - left + RADIUS] = 1 - stretched[levels[nearest[y * width + x]]];
    }
    for (let x = 0, at = (y - top + RADIUS) * tight.width; x < tight.width; x++) blurredRows[at++] = blurAt(line, x, 1);
  }
  let misses = 0;
  for (let y = 0; y < tight.height; y++) {
    for (let x = 0, i = (top + y) * width + left; x < tight.width; x++, i++) {
      if (inside.data[i])
        misses += Math.min(1 - stretched[levels[i]], blurAt(blurredRows, y * tight.width + x, tight.width));
    }
  }
  const hits = total(whole[1]) - misses;
  const recall = hits / total(whole[1]);
  const precision = hits / (hits + Math.max(0, falsePositives) + EPSILON);
  return (2 * recall * precision) / (recall + precision + EPSILON);
}

/** The pixels of a mask within `depth` of its outline or of the image's border, by chessboard distance. */
function rim(mask: Mask, box: Box, depth: number): Uint8Array {
  const { width, height, data } = crop(mask, box);
  const span = 2 * depth + 1;
  const result = data.slice();
  // For each column, how many rows in a row have had a full span of mask around it.
  const fullRows = new Int32Array(width);
  for (let y = 0; y < height; y++) {
    for (let x = 0, run = 0; x < width; x++) {
      run = data[y * width + x] ? run + 1 : 0;
      fullRows[x] = run >= span ? fullRows[x] + 1 : 0;
      if (fullRows[x] >= span) result[(y - depth) * width + x - depth] = 0;
    }
  }
  return result;
}

/** Boundary IoU (Cheng et al. 2021), with a rim of 2% of the diagonal. */
export function boundaryIou(mask: Mask, truth: Mask): number {
  const boxes = [boundingBox(mask), boundingBox(truth)].filter((box) => box !== undefined);
  if (boxes.length < 2) return Number(boxes.length === 0);
  const box = joinBoxes(boxes[0], boxes[1]);
  const depth = Math.max(1, Math.round(0.02 * Math.hypot(mask.width, mask.height)));
  return intersectionOverUnion({ ...box, data: rim(mask, box, depth) }, { ...box, data: rim(truth, box, depth) });
}
