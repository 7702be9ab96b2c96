import { createRequire } from 'node:module';
import util from 'node:util';
import type * as TensorFlow from '@tensorflow/tfjs-node-gpu';

export type { Tensor, Variable } from '@tensorflow/tfjs-node-gpu';

function load(): typeof TensorFlow {
  // oneDNN doubles the speed of training on a CPU, and has the gradients of dilated convolutions.
  process.env.TF_ENABLE_ONEDNN_OPTS ??= '1';
  process.env.TF_CPP_MIN_LOG_LEVEL ??= '3';
  // The package still calls two functions that Node 23 removed.
  Object.assign(util, { isNullOrUndefined: (value: unknown) => value == null, isArray: Array.isArray });
  try {
    return createRequire(import.meta.url)('@tensorflow/tfjs-node-gpu') as typeof TensorFlow;
  } catch (cause) {
    throw new Error('TensorFlow is not set up: run `bianet setup`. Annotating works without it.', { cause });
  }
}

/** Import this module, and those that use it, only on demand: annotation must work without TensorFlow. */
export const tf = load();
