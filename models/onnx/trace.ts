import { mapValues } from '../ops';
import type { Stage } from '../ops';
import type { WeightSource } from '../weights';
import { CalibratedOps } from './calibrated-ops';
import type { Ranges } from './calibrated-ops';
import { Graph } from './graph';
import type { GraphFormat } from './graph';
import { OnnxOps } from './ops';

export interface TraceOptions extends GraphFormat {
  /** Runs quantised matrices, and convolutions that have `ranges`, as int8. */
  int8?: boolean;
  ranges?: Ranges;
}

/** Walks a stage, which asks `weights` for every parameter. `encode` gives the ONNX file. */
export function traceStage(
  stage: Stage,
  weights: WeightSource,
  { int8, ranges = {}, ...format }: TraceOptions = {},
): { encode(): Uint8Array } {
  const graph = new Graph(format);
  const ops = int8 ? new CalibratedOps(graph, weights, ranges) : new OnnxOps(graph, weights, false);
  const outputs = stage.run(
    ops,
    mapValues(stage.inputs, (shape, name) => ({ name: graph.working(name), shape })),
  );
  return { encode: () => graph.encode(stage.inputs, outputs) };
}
