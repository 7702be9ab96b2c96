import { Random } from '../../core/random';
import { groupBy } from './pairing';

/**
 * Picks about `share` of the frames for validation. With several scenes, each stays whole. Both sides get something.
 * Frames that a model has `learned` would flatter it, so they are picked only where there are no others.
 */
export function holdOut<Item extends { key: string; scene: string }>(
  frames: Item[],
  share: number,
  seed: number,
  learned: (frame: Item) => boolean = () => false,
): Set<Item> {
  const scenes = groupBy(frames, ({ scene }) => scene);
  const singles = frames.map((frame) => [frame]);
  const whole = scenes.size > 1 ? [...scenes.values()] : singles;
  const fresh = [whole, singles].map((candidates) => candidates.filter((group) => !group.some(learned)));
  const groups = new Random(seed).shuffled(fresh.find(({ length }) => length > 0) ?? whole);
  const goal = share * frames.length;
  const held = new Set<Item>();
  if (goal === 0 || frames.length < 2) return held;
  for (const group of groups) {
    const closer = Math.abs(held.size + group.length - goal) < Math.abs(held.size - goal);
    if (closer && held.size + group.length < frames.length) group.forEach((frame) => held.add(frame));
  }
  return held.size > 0
    ? held
    : new Set(groups.reduce((smallest, group) => (group.length < smallest.length ? group : smallest)));
}
