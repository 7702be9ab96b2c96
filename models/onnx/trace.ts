import { mapValues } from '../ops';
import type { Stage } from '../ops';
import type { WeightSource } from '../weights';
import { CalibratedOps } from './calibrated-ops';
import type { Ranges } from './calibrated-ops';
import { OnnxOps } from './ops';

/** Walks a stage, which asks `weights` for every parameter. `encode` gives the ONNX file. */
export function traceStage(
  stage: Stage,
  weights: WeightSource,
  useInt8 = false,
  ranges: Ranges = {},
): { encode(): Uint8Array } {
  const ops = useInt8 ? new CalibratedOps(weights, ranges) : new OnnxOps(weights, false);
  const outputs = stage.run(
    ops,
    mapValues(stage.inputs, (shape, name) => ({ name, shape })),
  );
  return { encode: () => ops.graph.encode(stage.inputs, outputs) };
}
