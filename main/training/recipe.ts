import { on } from 'node:events';
import { Worker } from 'node:worker_threads';
import { readModel } from '../../models/model';
import { convertDinoWeights } from '../../models/networks/dinov2';
import { EARLIER_SHARE, RECIPE_STEPS, recipeTask } from '../../models/recipe/task';
import type { Example } from '../../models/training/example';
import { blend } from '../../models/weights';
import { bundlePath } from '../paths';
import type { CallContext } from '../processes/supervisor';
import { loadPretrained } from './pretrained';
import type { RecipeRequest, TrainingEvent } from './protocol';
import { openRecipeData } from './recipe-data';
import { trainToFile } from './run';

const BATCHES_AHEAD = 2;
const LICENCE =
  'DINOv2-small is under Apache-2.0. DUTS and NLPR state no licence: treat these weights as being for research';

/** Makes the shipped model from DINOv2-small and the public training sets. */
export async function trainRecipe(request: RecipeRequest, { emit, signal }: CallContext<TrainingEvent>): Promise<void> {
  const { photoCount, depthCount, pairCount } = await openRecipeData(request);
  const earlier = request.from ? await readModel(request.from) : undefined;
  const weights =
    earlier?.weights ?? convertDinoWeights(await loadPretrained(request.backbone ?? 'facebook/dinov2-small'));
  const thread = new Worker(bundlePath('recipe-thread.js'), { workerData: { request, weights } });
  const batches = on(thread, 'message');
  let ordered = 0;
  const batchOf = async (step: number): Promise<Example[]> => {
    for (ordered = Math.max(ordered, step); ordered <= step + BATCHES_AHEAD; ordered++) thread.postMessage(ordered);
    return (await batches.next()).value[0];
  };
  const steps = request.steps ?? RECIPE_STEPS;
  const identity = `recipe, seed ${request.seed}, ${photoCount} photographs, ${depthCount} depth maps, ${pairCount} model-labelled pairs`;
  const origin = `${earlier?.origin ?? 'DINOv2-small'}, then ${steps} steps on DUTS-TR, with invented depth and NLPR depth maps (${identity})`;
  try {
    const onStep = (step: number, loss: number): void => emit({ step, steps, loss });
    await trainToFile(
      recipeTask(batchOf),
      { architecture: { name: 'studio' }, origin, licence: LICENCE, weights },
      request,
      { steps, signal, identity, everySeconds: 120, onStep },
      earlier && ((trained) => blend(trained, earlier.weights, EARLIER_SHARE)),
    );
  } finally {
    await thread.terminate();
  }
}
