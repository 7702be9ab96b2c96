import { distanceTo } from '../../core/distance';
import type { Random } from '../../core/random';
import { threshold } from '../../core/raster';
import { FIRST_BYSTANDER } from '../training/corrections';
import type { Composition } from './compositions';

/** A smaller region is a scrap of some object, not one of its own. */
const SMALLEST_SHARE = 0.003;
/** A much larger object stays salient, however near a small one is. */
const LARGEST_TO_LEADER = 1.7;
const MOST_BYSTANDERS = 8;

/**
 * Turns some of a picture's objects into bystanders, which its depth must then put farther back.
 * Any object can be chosen, photographed or pasted, so that only depth tells which.
 */
export function withBystanders(picture: Composition, share: number, random: Random): Composition {
  const { objects, truth } = picture;
  const areas = new Int32Array(256);
  for (const label of objects.data) areas[label]++;
  const present = [...areas.keys()]
    .filter((label) => label > 0 && areas[label] >= SMALLEST_SHARE * objects.data.length)
    .sort((a, b) => areas[b] - areas[a]);
  if (present.length < 2) return picture;
  const eligible = present.filter((label) => !picture.hidden?.includes(label));
  const leader = eligible[eligible.length > 1 && random.chance(0.2) ? 1 : 0];
  const bystanders = present
    .filter((label) => label !== leader && areas[label] < LARGEST_TO_LEADER * areas[leader] && random.chance(share))
    .slice(0, MOST_BYSTANDERS);
  if (bystanders.length === 0) return picture;

  const large = { ...objects, data: objects.data.map((label) => (present.includes(label) ? label : 0)) };
  const { nearest } = distanceTo(threshold(large, 1), 1);
  const rank = (i: number): number => bystanders.indexOf(large.data[nearest[i]]);
  return {
    ...picture,
    truth: { ...truth, data: truth.data.map((value, i) => (value && rank(i) < 0 ? value : 0)) },
    objects: {
      ...objects,
      data: objects.data.map((label, i) => (label && rank(i) >= 0 ? FIRST_BYSTANDER + rank(i) : label)),
    },
  };
}
