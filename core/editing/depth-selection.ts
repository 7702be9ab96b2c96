import { flood } from '../components';
import { quantile } from '../depth';
import { colourGap } from '../frame';
import type { Depth } from '../frame';
import { Random } from '../random';
import { indexAt, maskWhere } from '../raster';
import type { Colour, Field, Mask, Point } from '../raster';
import type { Region } from '../shapes';
import { fillHoles } from './morphology';

/** A hole in the depth belongs to the surface that surrounds it. */
function withEnclosedHoles(selection: Mask, { data }: Field): Mask {
  return fillHoles(selection, (i) => Number.isNaN(data[i]));
}

/** The connected pixels about as near as the seed. A seed in a hole selects that hole. */
export function depthWand(nearness: Field, seed: Point, tolerance: number): Mask {
  const { data } = nearness;
  const level = data[indexAt(nearness, seed)];
  if (Number.isNaN(level)) return flood(nearness, [seed], (i) => Number.isNaN(data[i]));
  return withEnclosedHoles(
    flood(nearness, [seed], (i) => Math.abs(data[i] - level) <= tolerance),
    nearness,
  );
}

export function depthRange(nearness: Field, far: number, near: number): Mask {
  return withEnclosedHoles(
    maskWhere(nearness, (i) => nearness.data[i] >= far && nearness.data[i] <= near),
    nearness,
  );
}

export function depthHistogram({ data }: Field, bins: number): number[] {
  const counts = new Array<number>(bins).fill(0);
  const stride = Math.floor(data.length / 100_000) | 1;
  for (let i = 0; i < data.length; i += stride)
    if (!Number.isNaN(data[i])) counts[Math.min(bins - 1, Math.floor(data[i] * bins))]++;
  return counts;
}

/**
 * The part of a brush dab on the same side of every edge as its centre. `tolerance` runs from 0 to 1.
 * Where depth is known it is the sharper judge, so colour may differ more there.
 */
export function stopAtEdges(
  { box, pixels }: Region,
  centre: Point,
  colour: Colour,
  nearness: Field | undefined,
  tolerance: number,
): Region {
  const reference = indexAt(colour, centre);
  const passes = (i: number): boolean => {
    if (!pixels.data[i]) return false;
    const pixel = (box.y + Math.floor(i / box.width)) * colour.width + box.x + (i % box.width);
    const step = nearness ? Math.abs(nearness.data[pixel] - nearness.data[reference]) : NaN;
    const gap = colourGap(colour, pixel, reference);
    return Number.isNaN(step) ? gap <= 250 * tolerance : step <= 0.15 * tolerance && gap <= 450 * tolerance;
  };
  return { box, pixels: flood(box, [{ x: centre.x - box.x, y: centre.y - box.y }], passes) };
}

const PLANE = { samples: 2000, tries: 300, band: 0.012, leastShare: 0.15 };
type Sample = [x: number, y: number, disparity: number];

/** The height of a point above the plane through three others. A plane in space is also flat in disparity. */
function planeThrough(
  [x0, y0, d0]: Sample,
  [x1, y1, d1]: Sample,
  [x2, y2, d2]: Sample,
): (x: number, y: number, disparity: number) => number {
  const determinant = (x1 - x0) * (y2 - y0) - (x2 - x0) * (y1 - y0);
  const across = ((d1 - d0) * (y2 - y0) - (d2 - d0) * (y1 - y0)) / determinant;
  const down = ((x1 - x0) * (d2 - d0) - (x2 - x0) * (d1 - d0)) / determinant;
  return (x, y, disparity) => disparity - d0 - across * (x - x0) - down * (y - y0);
}

/**
 * The pixels on the table or floor, which is the largest plane outside the mask. Pixels without depth are never on it.
 * Gives nothing where no plane stands out.
 */
export function supportPlane({ values, scale }: Depth, mask: Mask): Mask | undefined {
  const { width, data } = values;
  const toDisparity = (value: number): number => (scale.reciprocal ? 1 / value : value);
  const random = new Random(1);
  const known = Array.from({ length: PLANE.samples * 3 }, () => random.below(data.length)).filter(
    (i) => !Number.isNaN(data[i]),
  );
  const outside = known.filter((i) => !mask.data[i]);
  const samples = (outside.length > known.length / 3 ? outside : known)
    .slice(0, PLANE.samples)
    .map((i): Sample => [i % width, Math.floor(i / width), toDisparity(data[i])]);
  if (samples.length < 20) return undefined;
  const band =
    PLANE.band *
    Math.abs(
      toDisparity(scale.high) - toDisparity(Math.max(scale.low, scale.reciprocal ? scale.high / 50 : -Infinity)),
    );

  let best = { height: planeThrough(samples[0], samples[1], samples[2]), support: 0 };
  for (let attempt = 0; attempt < PLANE.tries; attempt++) {
    const height = planeThrough(random.pick(samples), random.pick(samples), random.pick(samples));
    let support = 0;
    for (const [x, y, disparity] of samples)
      support += Math.max(0, 1 - (height(x, y, disparity) / (band || 1)) ** 2) || 0;
    if (support > best.support) best = { height, support };
  }
  if (best.support < PLANE.leastShare * samples.length) return undefined;
  const misses = samples.map((sample) => Math.abs(best.height(...sample))).filter((miss) => miss <= 2 * band);
  const thickness = Math.max(band / 2, 4.5 * quantile(Float32Array.from(misses).sort(), 0.5));
  return maskWhere(
    values,
    (i) => Math.abs(best.height(i % width, Math.floor(i / width), toDisparity(data[i]))) <= thickness,
  );
}
