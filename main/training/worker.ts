import { constants, setPriority } from 'node:os';
import { serveParent } from '../processes/serve-parent';
import type { CallContext } from '../processes/supervisor';
import type { FramesRequest, RecipeRequest, TrainingEvent, TrainingResult } from './protocol';

// Imported on demand, so that a missing TensorFlow comes back as a message and not as a crash.
const trainingMethods = {
  onFrames: async (request: FramesRequest, context: CallContext<TrainingEvent>): Promise<TrainingResult> =>
    (await import('./on-frames')).trainOnFrames(request, context),
  recipe: async (request: RecipeRequest, context: CallContext<TrainingEvent>): Promise<void> =>
    (await import('./recipe')).trainRecipe(request, context),
};
export type TrainingMethods = typeof trainingMethods;

// Clicks go before training.
if (process.env.BIANET_BACKGROUND) setPriority(constants.priority.PRIORITY_BELOW_NORMAL);
serveParent(trainingMethods);
