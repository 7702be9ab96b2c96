import { availableParallelism } from 'node:os';
import ort from 'onnxruntime-node';
import { mapValues } from '../ops';
import type { Runner, Stage, Values } from '../ops';
import { elementCount } from '../weights';
import type { WeightSource } from '../weights';
import { batching } from './batching';
import { traceStage } from './trace';
import type { TraceOptions } from './trace';

/** `int8` is the default on the CPU; a GPU wants floats. */
export interface OnnxOptions extends TraceOptions {
  provider?: 'cpu' | 'cuda' | 'webgpu' | 'dml' | 'coreml';
  threads?: number;
}

/** Beyond this, more threads only add waiting to networks of this size. */
const MOST_THREADS = 8;

export async function onnxRunner<Input extends string, Output extends string>(
  stage: Stage<Input, Output>,
  weights: WeightSource,
  {
    provider = 'cpu',
    int8 = provider === 'cpu',
    threads = Math.min(availableParallelism(), MOST_THREADS),
    ...format
  }: OnnxOptions = {},
): Promise<Runner<Input, Output>> {
  const session = await ort.InferenceSession.create(traceStage(stage, weights, { ...format, int8 }).encode(), {
    logSeverityLevel: 3,
    executionProviders: [provider],
    intraOpNumThreads: threads,
    // Between runs, idle threads give their cores back to decoding and to the window.
    extra: { session: { force_spinning_stop: '1' } },
  });
  const runner: Runner<Input, Output> = {
    async run(inputs) {
      const results = await session.run(
        mapValues(
          stage.inputs,
          (shape, name) => new ort.Tensor(inputs[name], [inputs[name].length / elementCount(shape), ...shape]),
        ),
      );
      return mapValues(results, (tensor) => tensor.data) as Values<Output>;
    },
    dispose: () => session.release(),
  };
  return format.batch ? batching(runner, format.batch) : runner;
}
