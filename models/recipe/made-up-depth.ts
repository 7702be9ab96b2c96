import { quantile, sampleValues } from '../../core/depth';
import type { Random } from '../../core/random';
import { emptyField, square, threshold } from '../../core/raster';
import type { Field, Raster } from '../../core/raster';
import { boxBlur, resizeNearest } from '../../core/resample';
import { FIRST_BYSTANDER } from '../training/corrections';
import { SEGMENT_SIDE as SIDE, smoothNoise } from '../training/segments';

type Labels = Raster<Uint8Array>;

/** A receding floor that meets a far wall, or a slanted surface, with gentle hills. A horizon below 0 is out of view. */
export function groundDepth(random: Random, horizon = random.between(-0.8, 0.7)): Field {
  const ground = emptyField(square(SIDE));
  const slope = random.chance(0.75) ? random.between(0.3, 1.2) : random.around(0.2);
  const [tilt, hilliness] = [random.around(random.chance(0.3) ? 0.5 : 0.1), random.logBetween(0.005, 0.15)];
  const hills = smoothNoise(random, 3 + random.below(5)).data;
  for (let i = 0; i < SIDE * SIDE; i++) {
    ground.data[i] = slope * Math.max(0, i / SIDE / SIDE - horizon) + (tilt * (i % SIDE)) / SIDE + hilliness * hills[i];
  }
  return ground;
}

/** The nearness of the surface under each labelled region: where it stands, and behind its middle. */
function footings(labels: Labels, surface: Field): Map<number, { foot: number; behind: number }> {
  const foot = new Float32Array(256);
  const sums = new Float32Array(256);
  const counts = new Float32Array(256);
  for (let i = 0; i < labels.data.length; i++) {
    const label = labels.data[i];
    foot[label] = surface.data[i];
    sums[label] += surface.data[i];
    counts[label]++;
  }
  return new Map(
    [...counts.keys()]
      .filter((label) => counts[label])
      .map((label) => [label, { foot: foot[label], behind: sums[label] / counts[label] }]),
  );
}

/** Raises some background segments into things of their own, so that a step in depth alone does not give the mask away. */
function addDistractors(surface: Field, segments: Labels, random: Random): void {
  const [share, height] = [random.between(0.2, 0.9), random.logBetween(0.04, 0.5)];
  const levels = new Float32Array(256).fill(NaN);
  for (const [label, { foot, behind }] of footings(segments, surface)) {
    if (random.chance(share)) levels[label] = random.chance(0.4) ? foot : behind + height * random.between(-0.6, 1);
  }
  segments.data.forEach((label, i) => {
    if (!Number.isNaN(levels[label])) surface.data[i] = 0.8 * levels[label] + 0.2 * surface.data[i];
  });
}

/** Each object's nearness: where it stands on the surface, or some way before it. */
function ownLevels(objects: Labels, surface: Field, gap: number, random: Random): Float32Array {
  const levels = new Float32Array(256);
  for (const [label, { foot, behind }] of footings(objects, surface)) {
    if (label)
      levels[label] = random.chance(0.45)
        ? Math.max(foot, behind + 0.3 * gap)
        : behind + gap * random.between(0.7, 1.3);
  }
  return levels;
}

/** Brings the salient objects abreast, with the bystanders anywhere from just behind them to near the background. */
function rankLevels(levels: Float32Array, objects: Labels, surface: Field, random: Random): void {
  const places = [...footings(objects, surface)].filter(([label]) => label > 0);
  const sorted = sampleValues(surface);
  const relief = quantile(sorted, 1) - quantile(sorted, 0);
  const front = Math.max(
    ...places.map(([label, { behind }]) =>
      Math.max(levels[label], label < FIRST_BYSTANDER ? 0 : behind + 0.25 * relief),
    ),
  );
  const range = Math.max(front, quantile(sorted, 1)) - quantile(sorted, 0);
  for (const [label, { behind }] of places) {
    levels[label] =
      front -
      (label < FIRST_BYSTANDER
        ? range * random.between(0, 0.04)
        : Math.min(range * random.logBetween(0.08, 0.6), 0.85 * (front - behind)));
  }
}

/**
 * From 0 to 1: how far back each pixel of a deep object lies, such as an animal's body behind its head. Without such
 * objects, the network would take every far part for a bystander.
 */
function recession(objects: Labels, segments: Labels | undefined, random: Random): Float32Array {
  const inside = [...objects.data.keys()].filter((i) => objects.data[i]);
  const nose = random.pick(inside);
  const distance = (i: number): number => Math.hypot((i % SIDE) - (nose % SIDE), (i - nose) / SIDE);
  const farthest = inside.reduce((most, i) => Math.max(most, distance(i)), 1);
  const [stepped, bend] = [segments ? random.between(0, 0.7) : 0, random.logBetween(0.5, 1.5)];
  const steps = Float32Array.from({ length: 256 }, (_, label) =>
    label === segments?.data[nose] ? 0 : random.between(0.3, 1),
  );
  const shares = new Float32Array(SIDE * SIDE);
  for (const i of inside)
    shares[i] = (1 - stepped) * (distance(i) / farthest) ** bend + stepped * steps[segments?.data[i] ?? 0];
  return shares;
}

/**
 * Invents a depth map for a photograph: its objects stand before a background that has depth edges of its own.
 * `scattered` objects are each at their own distance and all salient, as on a table.
 */
export function inventDepth(
  surface: Field,
  fullObjects: Labels,
  random: Random,
  { segments, scattered }: { segments?: Labels; scattered?: boolean } = {},
): Field {
  const objects = resizeNearest(fullObjects, square(SIDE));
  if (segments) addDistractors(surface, segments, random);
  const ranked = objects.data.some((label) => label >= FIRST_BYSTANDER);
  const deep = !ranked && !scattered && new Set(objects.data).size === 2 && random.chance(0.55);
  const gap = random.logBetween(deep ? 0.2 : 0.05, 0.8);
  const levels = ownLevels(objects, surface, gap, random);
  if (!scattered) rankLevels(levels, objects, surface, random);
  const receding = deep ? recession(objects, segments, random) : undefined;
  const reach = random.between(0.4, 0.95);
  const thickness = ranked || random.chance(0.3) ? 0.4 * gap : gap;
  const bulge = boxBlur(threshold(objects, 1), 3 + random.below(10)).data;
  const folds = smoothNoise(random, 4 + random.below(8)).data;
  const [roundness, foldDepth, partDepth] = [
    thickness * random.between(0, 0.5),
    thickness * random.between(0, 0.3),
    thickness * random.between(0, 0.25),
  ];
  const parts = Float32Array.from({ length: 256 }, () => random.around(partDepth));
  const follows = random.chance(0.25) && !ranked && !deep ? random.between(0.3, 0.9) : 0;
  objects.data.forEach((label, i) => {
    if (!label) return;
    const own =
      levels[label] + roundness * (bulge[i] - 0.5) + foldDepth * folds[i] + (segments ? parts[segments.data[i]] : 0);
    const drawnBack = receding
      ? reach * receding[i] * (surface.data[i] - own)
      : follows * (surface.data[i] + gap - own);
    surface.data[i] = Math.max(surface.data[i], own + drawnBack);
  });
  return surface;
}

/** A real scene's depth as a surface to stand things on. Its holes take the value before them. */
export function backdropFrom(nearness: Field, random: Random): Field {
  const surface = resizeNearest(nearness, square(SIDE));
  const strength = random.between(0.2, 0.9);
  let last = quantile(sampleValues(surface), 0.5) ?? 0;
  surface.data.forEach((value, i) => (surface.data[i] = strength * (last = Number.isNaN(value) ? last : value)));
  return surface;
}
