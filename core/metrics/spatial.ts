import { distanceTo } from '../distance';
import { boundingBox, crop, growBox, intersectionOverUnion, joinBoxes } from '../raster';
import type { Box, Mask, Saliency } from '../raster';
import { EPSILON, total } from './tally';
import type { Tally } from './tally';

const RADIUS = 3;
const BELL = [-3, -2, -1, 0, 1, 2, 3].map((offset) => Math.exp(-(offset * offset) / 50));
const KERNEL = Float64Array.from(BELL.flatMap((row) => BELL.map((column) => (row * column) / total(BELL) ** 2)));
/** An error this far from the object weighs within 2⁻¹⁶ of the most that it can. */
const FAR = 80;
const DISCOUNTS = Float64Array.from({ length: FAR * FAR }, (_, squared) => 0.5 ** (Math.sqrt(squared) / 5));

/** The weighted F-measure (Margolin et al. 2014). */
export function weightedF(prediction: Saliency, truth: Mask, { whole, stretched }: Tally): number {
  const tight = boundingBox(truth);
  if (!tight) return 0;
  const box = growBox(tight, FAR, truth);
  const { width, height } = box;
  const [levels, inside] = [crop(prediction, box).data, crop(truth, box)];
  const { squared, nearest } = distanceTo(inside, 1);

  let falsePositives = 2 * total(whole[0], (level) => stretched[level]);
  let misses = 0;
  for (let y = 0, i = 0; y < height; y++) {
    for (let x = 0; x < width; x++, i++) {
      const value = stretched[levels[i]];
      if (!inside.data[i]) {
        if (value > 0 && squared[i] < FAR * FAR) falsePositives -= value * DISCOUNTS[squared[i]];
      } else if (value < 1) {
        // A miss is forgiven as far as its neighbourhood is right. Outside the object, the nearest object pixel stands in.
        let nearby = 0;
        for (let row = Math.max(0, y - RADIUS); row <= Math.min(height - 1, y + RADIUS); row++) {
          const weights = (row - y + RADIUS) * BELL.length + RADIUS - x;
          for (let column = Math.max(0, x - RADIUS); column <= Math.min(width - 1, x + RADIUS); column++) {
            nearby += KERNEL[weights + column] * (1 - stretched[levels[nearest[row * width + column]]]);
          }
        }
        misses += Math.min(nearby, 1 - value);
      }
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
