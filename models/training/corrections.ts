import { flood } from '../../core/components';
import { distanceTo } from '../../core/distance';
import type { Hints } from '../../core/editing/smart-mark';
import { nextClick } from '../../core/marks';
import type { Mark } from '../../core/marks';
import type { Random } from '../../core/random';
import {
  area,
  clamp,
  emptyMask,
  indexAt,
  intersectionOverUnion,
  maskWhere,
  square,
  threshold,
} from '../../core/raster';
import type { Mask, Point, Raster } from '../../core/raster';
import { boxBlur, resizeNearest } from '../../core/resample';
import { STUDIO_SIDE } from '../networks/studio';
import { SEGMENT_SIDE, smoothNoise } from './segments';

type Bytes = Raster<Uint8Array>;

/** Objects numbered from here on are not part of the truth, until a user clicks on them. */
export const FIRST_BYSTANDER = 230;

export interface Subject {
  /** From 0 to 255. */
  truth: Bytes;
  /** 0 on the background, else the object's number. */
  objects: Bytes;
  segments: Bytes;
}

/** What a simulated user tells the network, and the mask that they want back. */
export interface Correction {
  hints: Hints;
  truth: Bytes;
}

const FULL = square(STUDIO_SIDE);
const COARSE = square(SEGMENT_SIDE);
const SCALE = STUDIO_SIDE / SEGMENT_SIDE;

function randomPixel(region: Mask, random: Random): Point | undefined {
  let skip = random.below(area(region));
  const index = region.data.findIndex((value) => value === 1 && skip-- === 0);
  return index < 0 ? undefined : { x: (index % region.width) + 0.5, y: Math.floor(index / region.width) + 0.5 };
}

function scribbleFrom(start: Point, region: Mask, random: Random): Point[] {
  const points = [start];
  let heading = random.around(Math.PI);
  for (let tries = 0; tries < 16; tries++) {
    const last = points[points.length - 1];
    const next = { x: last.x + 3 * Math.cos(heading), y: last.y + 3 * Math.sin(heading) };
    if (region.data[indexAt(COARSE, next)]) points.push(next);
    heading += random.around(region.data[indexAt(COARSE, next)] ? 0.4 : 2);
  }
  return points;
}

/** Marks the largest errors as a person would: near their middles, now and then with a scribble. */
function markErrors(mask: Mask, truth: Bytes, count: number, random: Random): Mark[] {
  const [pending, wanted] = [resizeNearest(mask, COARSE), threshold(resizeNearest(truth, COARSE))];
  const marks: Mark[] = [];
  while (marks.length < count) {
    const click = nextClick(pending, wanted);
    if (!click || (marks.length > 0 && click.clearance < 2)) break;
    const value = Number(click.adds);
    const error = flood(COARSE, click.points, (i) => wanted.data[i] === value && pending.data[i] !== value);
    const slack = random.chance(0.5) ? 0 : 0.55 * (click.clearance - 1);
    const point = { x: click.points[0].x + random.around(slack), y: click.points[0].y + random.around(slack) };
    const points = click.clearance > 3 && random.chance(0.12) ? scribbleFrom(point, error, random) : [point];
    marks.push({ adds: click.adds, points: points.map(({ x, y }) => ({ x: x * SCALE, y: y * SCALE })) });
    error.data.forEach((inside, i) => inside && (pending.data[i] = value));
  }
  return marks;
}

/** Clicks that have already done their work. They lie where mask and truth agree, mostly near the outline. */
function earlierClicks(mask: Mask, truth: Bytes, random: Random): Mark[] {
  const nearby = boxBlur(truth, random.pick([6, 12, 30])).data;
  const settled = maskWhere(FULL, (i) => truth.data[i] === mask.data[i] * 255 && nearby[i] > 10 && nearby[i] < 245);
  return Array.from({ length: 1 + random.below(4) }).flatMap(() => {
    const point = randomPixel(settled, random);
    return point
      ? [{ points: [point], adds: mask.data[Math.floor(point.y) * STUDIO_SIDE + Math.floor(point.x)] === 1 }]
      : [];
  });
}

/** Loses a limb or gains a stray. */
function spoil(mask: Mask, { segments }: Subject, random: Random): Mask {
  const coarse = resizeNearest(mask, COARSE);
  const value = Number(random.chance(0.5));
  const nearby = boxBlur(coarse, random.pick([4, 10, 40])).data;
  const seed = randomPixel(
    maskWhere(COARSE, (i) => coarse.data[i] !== value && nearby[i] > 0 && nearby[i] < 1),
    random,
  );
  if (!seed) return mask;
  const [reach, ragged] = [random.logBetween(10, 90), smoothNoise(random, 10).data];
  const label = segments.data[indexAt(COARSE, seed)];
  const within = (i: number): boolean =>
    ((i % SEGMENT_SIDE) - seed.x) ** 2 + (i / SEGMENT_SIDE - seed.y) ** 2 < (reach * (1 + 0.4 * ragged[i])) ** 2;
  const part = flood(COARSE, [seed], (i) => segments.data[i] === label && coarse.data[i] !== value && within(i));
  const soft = boxBlur(resizeNearest(part, FULL), 3).data;
  return maskWhere(FULL, (i) => (soft[i] > 0.2 ? value : mask.data[i]) === 1);
}

/** The truth with a wandering outline, moved by up to `shift` pixels. */
export function roughen(truth: Bytes, shift: number, random: Random): Mask {
  const blurred = boxBlur(truth, 2 + random.below(7)).data;
  const noise = smoothNoise(random, 12, STUDIO_SIDE).data;
  const [right, down] = [Math.round(random.around(shift)), Math.round(random.around(shift))];
  const moved = (i: number): number =>
    clamp(Math.floor(i / STUDIO_SIDE) - down, 0, STUDIO_SIDE - 1) * STUDIO_SIDE +
    clamp((i % STUDIO_SIDE) - right, 0, STUDIO_SIDE - 1);
  return maskWhere(FULL, (i) => blurred[moved(i)] > 128 + 100 * noise[i]);
}

/** Adds or removes one whole object and leaves the others, salient or not, as they are. */
function toggleObject(
  { truth, objects }: Subject,
  predicted: Mask,
  present: number[],
  random: Random,
): { mask: Mask; truth: Bytes } {
  const { nearest } = distanceTo(threshold(objects, 1), 1);
  const toggled = random.pick(present);
  const keptShare = random.pick([0, 0.5, 1]);
  const before = new Set(present.filter((label) => label !== toggled && random.chance(keptShare)));
  const after = new Set(before);
  (before.size > 0 && random.chance(0.5) ? before : after).add(toggled);
  const owner = (i: number): number => objects.data[nearest[i]];
  return {
    mask: maskWhere(
      FULL,
      (i) => (predicted.data[i] === 1 || objects.data[i] >= FIRST_BYSTANDER) && before.has(owner(i)),
    ),
    truth: {
      ...FULL,
      data: truth.data.map((value, i) => (!after.has(owner(i)) ? 0 : objects.data[i] >= FIRST_BYSTANDER ? 255 : value)),
    },
  };
}

function correction(mask: Mask, truth: Bytes, marks: Mark[]): Correction {
  return { truth, hints: { marks, mask: { ...FULL, data: mask.data.map((value) => value * 255) } } };
}

/** One more click after the network's answer to earlier ones. */
export function followUp({ hints, truth }: Correction, predicted: Mask, random: Random): Correction {
  return correction(predicted, truth, [...hints.marks, ...markErrors(predicted, truth, 1, random)]);
}

/** Makes up a situation that a user would correct, starting from what the network predicted. */
export function simulateCorrection(subject: Subject, predicted: Mask, random: Random): Correction {
  const { truth } = subject;
  const present = [...new Set(resizeNearest(subject.objects, square(40)).data)].filter((label) => label > 0);
  const quality = intersectionOverUnion(predicted, threshold(truth));
  if (present.length > 1 && quality > 0.7 && random.chance(0.65)) {
    const toggled = toggleObject(subject, predicted, present, random);
    return correction(toggled.mask, toggled.truth, markErrors(toggled.mask, toggled.truth, 1, random));
  }
  // No marks: the mask of the frame before, carried over in a sequence.
  if (random.chance(0.06)) return correction(roughen(truth, 20, random), truth, []);
  if (random.chance(0.08))
    return correction(emptyMask(FULL), truth, markErrors(emptyMask(FULL), truth, Math.max(1, present.length), random));
  const mask = random.chance(quality > 0.9 ? 0.7 : 0.15) ? spoil(predicted, subject, random) : predicted;
  const earlier = random.chance(0.35) ? earlierClicks(mask, truth, random) : [];
  return correction(mask, truth, [...earlier, ...markErrors(mask, truth, random.pick([1, 1, 1, 2, 3]), random)]);
}
