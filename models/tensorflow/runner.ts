import { mapValues } from '../ops';
import type { Runner, Stage } from '../ops';
import type { WeightSource } from '../weights';
import { tf } from './library';
import type { Tensor } from './library';
import { TensorFlowOps } from './ops';
import { Parameters } from './parameters';

/** Stacks frames of a stage's input shape into a batch in the engine's axis order. */
export function toBatch(frames: Float32Array[], shape: number[]): Tensor {
  return tf.tidy(() => {
    const parts = frames.map((frame) => tf.tensor(frame, [1, ...shape]));
    const batch = parts.length > 1 ? tf.concat(parts) : parts[0];
    return shape.length === 3 ? batch.transpose([0, 2, 3, 1]) : batch;
  });
}

export function tensorFlowRunner<Input extends string, Output extends string>(
  stage: Stage<Input, Output>,
  weights: WeightSource,
): Runner<Input, Output> {
  const parameters = new Parameters(weights);
  const ops = new TensorFlowOps(parameters);
  return {
    run: async (inputs) =>
      tf.tidy(() => {
        const outputs = stage.run(
          ops,
          mapValues(stage.inputs, (shape, name) => toBatch([inputs[name]], shape)),
        );
        return mapValues(outputs, (x) => (x.rank === 4 ? x.transpose([0, 3, 1, 2]) : x).dataSync() as Float32Array);
      }),
    dispose: async () => parameters.dispose(),
  };
}
