import onnxProto from 'onnx-proto';
import type { onnx as Onnx } from 'onnx-proto';

const { onnx } = onnxProto;
const { DataType } = onnx.TensorProto;
const { AttributeType } = onnx.AttributeProto;

const DATA_TYPES = {
  Float32Array: DataType.FLOAT,
  Int8Array: DataType.INT8,
  Uint8Array: DataType.UINT8,
  Int32Array: DataType.INT32,
  BigInt64Array: DataType.INT64,
};

/** A value in the graph. Its shape leaves out the batch. */
export interface Node {
  name: string;
  shape: number[];
}

export type Attributes = Record<string, number | number[] | string | { float: number }>;

function attribute(name: string, value: Attributes[string]): Onnx.IAttributeProto {
  if (typeof value === 'number') return { name, type: AttributeType.INT, i: value };
  if (typeof value === 'string') return { name, type: AttributeType.STRING, s: Buffer.from(value) };
  return Array.isArray(value)
    ? { name, type: AttributeType.INTS, ints: value }
    : { name, type: AttributeType.FLOAT, f: value.float };
}

function describe(name: string, dims: number[]): Onnx.IValueInfoProto {
  return {
    name,
    type: { tensorType: { elemType: DataType.FLOAT, shape: { dim: dims.map((dimValue) => ({ dimValue })) } } },
  };
}

export interface GraphFormat {
  /** How many frames go through at once. */
  batch?: number;
  /** Computes in float16. Inputs and outputs stay float32. */
  half?: boolean;
}

/** Collects nodes and constants, and writes them as an ONNX file. */
export class Graph {
  private readonly nodes: Onnx.INodeProto[] = [];
  private readonly constants = new Map<string, Onnx.ITensorProto>();
  private readonly batch: number;
  private readonly half: boolean;

  constructor({ batch = 1, half = false }: GraphFormat) {
    [this.batch, this.half] = [batch, half];
  }

  constant(
    name: string,
    dims: number[],
    data: Float32Array | Int8Array | Uint8Array | Int32Array | BigInt64Array,
  ): string {
    this.constants.set(name, {
      name,
      dims,
      dataType: DATA_TYPES[data[Symbol.toStringTag]],
      rawData: new Uint8Array(data.buffer, data.byteOffset, data.byteLength),
    });
    return data instanceof Float32Array ? this.working(name) : name;
  }

  /** A float32 input or constant in the graph's own precision. */
  working(name: string): string {
    return this.half ? this.single('Cast', [name], { to: DataType.FLOAT16 }) : name;
  }

  dimensions(shape: number[]): string {
    return this.integers([this.batch, ...shape]);
  }

  integers(values: number[]): string {
    return this.constant(`integers(${values.join()})`, [values.length], BigInt64Array.from(values, BigInt));
  }

  scalar(value: number): string {
    return this.constant(`scalar(${value})`, [], Float32Array.of(value));
  }

  multiple(opType: string, inputs: string[], count: number, attributes: Attributes = {}): string[] {
    const output = Array.from({ length: count }, (_, i) => `${opType}_${this.nodes.length}_${i}`);
    this.nodes.push({
      opType,
      input: inputs,
      output,
      attribute: Object.entries(attributes).map(([name, value]) => attribute(name, value)),
    });
    return output;
  }

  single(opType: string, inputs: string[], attributes: Attributes = {}): string {
    return this.multiple(opType, inputs, 1, attributes)[0];
  }

  /** Leaves out whatever the outputs do not need. */
  encode(inputs: Record<string, number[]>, outputs: Record<string, Node>): Uint8Array {
    const node: Onnx.INodeProto[] = Object.entries(outputs).map(([name, from]) => ({
      ...(this.half ? { opType: 'Cast', attribute: [attribute('to', DataType.FLOAT)] } : { opType: 'Identity' }),
      input: [from.name],
      output: [name],
    }));
    const needed = new Set(Object.values(outputs).map(({ name }) => name));
    for (const candidate of this.nodes.toReversed()) {
      if (!candidate.output?.some((name) => needed.has(name))) continue;
      node.push(candidate);
      candidate.input?.forEach((name) => needed.add(name));
    }
    const graph = {
      name: 'BiANet',
      node: node.reverse(),
      initializer: [...this.constants].filter(([name]) => needed.has(name)).map(([, tensor]) => tensor),
      input: Object.entries(inputs).map(([name, shape]) => describe(name, [this.batch, ...shape])),
      output: Object.entries(outputs).map(([name, { shape }]) => describe(name, [this.batch, ...shape])),
    };
    return onnx.ModelProto.encode({
      irVersion: 9,
      producerName: 'BiANet Studio',
      opsetImport: [{ domain: '', version: 20 }],
      graph,
    }).finish();
  }
}
