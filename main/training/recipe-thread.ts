import { parentPort, workerData } from 'node:worker_threads';
import pLimit from 'p-limit';
import { quantised } from '../../models/model';
import { MOST_TUNED_BLOCKS, frozenStage } from '../../models/networks/studio';
import { onnxRunner } from '../../models/onnx/runner';
import { recipeBatch } from '../../models/recipe/examples';
import { stored } from '../../models/weights';
import type { Weights } from '../../models/weights';
import type { RecipeRequest } from './protocol';
import { openRecipeData } from './recipe-data';

// TensorFlow blocks the main thread, so the next batches are made on this one.
const { request, weights } = workerData as { request: RecipeRequest; weights: Weights };
const data = await openRecipeData(request);
const frozen = await onnxRunner(frozenStage(MOST_TUNED_BLOCKS), stored(quantised(weights)), { threads: 1 });
const inTurn = pLimit(1);

parentPort?.on('message', (step: number) =>
  inTurn(async () => {
    const examples = await recipeBatch(data, frozen, request.seed, step);
    parentPort?.postMessage(
      examples,
      examples.map(({ planes }) => planes.buffer as ArrayBuffer),
    );
  }),
);
