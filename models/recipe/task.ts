import { MOST_TUNED_BLOCKS } from '../networks/studio';
import type { Example } from '../training/example';
import { studioLoss, studioRule } from '../training/studio-task';
import { trapezoid } from '../training/trainer';
import type { Task } from '../training/trainer';

export const RECIPE_STEPS = 5000;
/** A later round ends this far back towards the weights that it started from, which scores better than either. */
export const EARLIER_SHARE = 0.2;
const DECODER_RATE = 1.2e-3;
const BACKBONE_RATE = 6e-5;

/** How the shipped model learns. */
export function recipeTask(batchOf: (step: number) => Promise<Example[]>): Task {
  return {
    prepare: async (step, random) => studioLoss(await batchOf(step), MOST_TUNED_BLOCKS, random.below(2 ** 30)),
    rule: studioRule(DECODER_RATE, BACKBONE_RATE),
    schedule: trapezoid(60, 0.6),
    clipNorm: 6,
  };
}
