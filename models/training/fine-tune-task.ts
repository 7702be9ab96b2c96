import { LRUCache } from 'lru-cache';
import { nearnessOf } from '../../core/frame';
import { Random } from '../../core/random';
import { square } from '../../core/raster';
import type { Colour, Field } from '../../core/raster';
import { resizeSmooth } from '../../core/resample';
import { STUDIO_SIDE } from '../networks/studio';
import type { Tap } from '../networks/studio';
import type { Runner } from '../ops';
import { framePlanes, writeColour } from '../planes';
import { drawnInEpochs, objectsOf } from './example';
import type { Example, LabelledFrames } from './example';
import { segment } from './segments';
import { studioLoss, studioRule } from './studio-task';
import { trapezoid } from './trainer';
import type { Task } from './trainer';
import { jitterColour, looseFraming, viewOf } from './views';

const BATCH = 4;
/** Each step adds one new view, and takes the rest of its batch from this many before it. */
const POOL = 64;
const HEAD_START = 12;
const RATE = 1e-3;
/** Frames are shrunk to this before they are cropped, so that a view is never aliased. */
const SOURCE_SIDE = 384;

type View = Omit<Example, 'planes'> & { colour: Colour; nearness?: Field };

/** Only new frames lengthen a run, and they fill at least a third of it. The others keep the model from forgetting. */
export function planFineTuning<Item>(
  frames: Item[],
  learned: (frame: Item) => boolean,
): { lessons: Item[]; steps: number } {
  const [old, fresh] = [frames.filter(learned), frames.filter((frame) => !learned(frame))];
  const repeats = fresh.length && Math.max(1, Math.ceil(old.length / fresh.length / 2));
  return {
    lessons: [...old, ...Array<Item[]>(repeats).fill(fresh).flat()],
    steps: Math.min(1500, 50 + 3 * fresh.length),
  };
}

/** Adapts the decoder to a user's frames. The whole backbone stays frozen, so its features serve several steps. */
export function fineTuneTask(frames: LabelledFrames, frozen: Runner<'colour', Tap>, seed: number): Task {
  const pool = new LRUCache<number, View>({ max: POOL + BATCH });
  const makeView = async (number: number): Promise<View> => {
    const random = new Random(seed + 1, number);
    const { frame, truth: fullTruth } = await frames.load(drawnInEpochs(number, frames.count, seed));
    const size = square(SOURCE_SIDE);
    const source = {
      colour: resizeSmooth(frame.colour, size),
      truth: resizeSmooth(fullTruth, size),
      nearness: frame.depth && nearnessOf(frame.depth, size),
    };
    const { colour, truth, nearness } = viewOf(source, looseFraming(random), STUDIO_SIDE);
    if (random.chance(0.5)) jitterColour(colour, random);
    const taps = await frozen.run({ colour: writeColour(new Float32Array(colour.data.length), colour) });
    return {
      colour,
      nearness,
      truth,
      taps,
      objects: objectsOf(truth),
      segments: segment(colour, taps.middle, random),
      closeUp: false,
    };
  };
  const rule = studioRule(RATE, 0);
  return {
    async prepare(step, random) {
      const newest = step + HEAD_START;
      const numbers = [
        newest,
        ...Array.from({ length: BATCH - 1 }, () => newest - 1 - random.below(Math.min(POOL, newest))),
      ];
      const examples: Example[] = [];
      for (const number of numbers) {
        const view = pool.peek(number) ?? (await makeView(number));
        if (!pool.has(number)) pool.set(number, view);
        // Some frames go without depth, so that the model still works where it is missing.
        examples.push({ ...view, planes: framePlanes(view.colour, random.chance(0.05) ? undefined : view.nearness) });
      }
      return studioLoss(examples, 0, random.below(2 ** 30));
    },
    rule: (name, shape) => (name.startsWith('backbone.') ? undefined : rule(name, shape)),
    schedule: trapezoid(5, 0.7),
    clipNorm: 6,
  };
}
