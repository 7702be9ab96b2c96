import { BATCH_NORM_EPSILON, LAYER_NORM_EPSILON, convGeometry, layerParameters, outputSide } from '../ops';
import type { ConvOptions, Declare, Initial, Ops, PoolOptions } from '../ops';
import { floatsOf } from '../weights';
import type { WeightSource } from '../weights';
import type { Attributes, Graph, Node } from './graph';

const FLOAT = 1;

function isImage({ shape }: Node): boolean {
  return shape.length === 3;
}

/** Builds an ONNX graph. Images are [channels, side, side] and tokens [count, channels]. */
export class OnnxOps implements Ops<Node> {
  constructor(
    protected readonly graph: Graph,
    protected readonly weights: WeightSource,
    private readonly useInt8: boolean,
  ) {}

  private readonly floats: Declare<string> = (name, shape, initial) =>
    this.graph.constant(name, shape, floatsOf(this.weights(name, shape, initial)));

  protected node(opType: string, inputs: (Node | string)[], shape: number[], attributes?: Attributes): Node {
    const names = inputs.map((input) => (typeof input === 'string' ? input : input.name));
    return { name: this.graph.single(opType, names, attributes), shape };
  }

  private reshape(x: Node, shape: number[]): Node {
    return this.node('Reshape', [x, this.graph.dimensions(shape)], shape);
  }

  private transpose(x: Node, order: number[]): Node {
    return this.node(
      'Transpose',
      [x],
      order.map((axis) => x.shape[axis]),
      { perm: [0, ...order.map((axis) => axis + 1)] },
    );
  }

  private pool(
    opType: string,
    x: Node,
    { kernel, stride = kernel, padding = 0 }: PoolOptions,
    extra?: Attributes,
  ): Node {
    const side = outputSide(this.side(x), kernel, stride, padding);
    return this.node(opType, [x], [x.shape[0], side, side], {
      kernel_shape: [kernel, kernel],
      strides: [stride, stride],
      pads: Array(4).fill(padding),
      ...extra,
    });
  }

  private normalise(x: Node, parameters: string[]): Node {
    return this.node('LayerNormalization', [x, ...parameters], x.shape, { epsilon: { float: LAYER_NORM_EPSILON } });
  }

  /** Takes a range of the first axis: an image's channels, or tokens. */
  private range(x: Node, first: number, count: number): Node {
    const bounds = [first, first + count, 1].map((value) => this.graph.integers([value]));
    return this.node('Slice', [x, ...bounds], x.shape.with(0, count));
  }

  channels(x: Node): number {
    return x.shape[isImage(x) ? 0 : 1];
  }

  side(image: Node): number {
    return image.shape[1];
  }

  parameter(name: string, shape: number[], initial: Initial): Node {
    return { name: this.floats(name, shape, initial), shape: shape.slice(-2) };
  }

  protected convLayout(image: Node, options: ConvOptions): { shape: number[]; attributes: Attributes } {
    const { kernel, stride, dilation, padding } = convGeometry(options);
    const side = outputSide(this.side(image), dilation * (kernel - 1) + 1, stride, padding);
    const attributes = {
      kernel_shape: [kernel, kernel],
      strides: [stride, stride],
      dilations: [dilation, dilation],
      pads: Array(4).fill(padding),
    };
    return { shape: [options.out, side, side], attributes };
  }

  conv(name: string, image: Node, options: ConvOptions): Node {
    const parameters = layerParameters.conv(this.floats, name, this.channels(image), options) as string[];
    const { shape, attributes } = this.convLayout(image, options);
    const inputs = [image.name, ...parameters];
    // ONNX Runtime's WebGPU convolution is silently wrong for 9 input channels and their like, and right once padded to fours.
    const channels = this.channels(image);
    if (!this.useInt8 && channels > 3 && channels % 3 === 0 && channels % 4 !== 0) {
      const zeros = this.graph.integers([0, 0, 0, 0, 0, 4 - (channels % 4), 0, 0]);
      for (const i of [0, 1]) inputs[i] = this.graph.single('Pad', [inputs[i], zeros]);
    }
    return this.node('Conv', inputs, shape, attributes);
  }

  linear(name: string, tokens: Node, out: number, gain?: number): Node {
    const { graph } = this;
    const [weight, bias] = layerParameters.linear(this.weights, name, this.channels(tokens), out, gain);
    let product: string;
    if (this.useInt8 && 'scale' in weight) {
      // ONNX Runtime fuses this pattern into one kernel.
      const [bytes, scale, zero] = graph.multiple('DynamicQuantizeLinear', [tokens.name], 3);
      const sums = graph.single('MatMulInteger', [
        bytes,
        graph.constant(`${name}.weight`, weight.shape, weight.data),
        zero,
      ]);
      const scales = graph.single('Mul', [scale, graph.constant(`${name}.scale`, [out], weight.scale)]);
      product = graph.single('Mul', [graph.single('Cast', [sums], { to: FLOAT }), scales]);
    } else {
      product = graph.single('MatMul', [tokens.name, graph.constant(`${name}.weight`, weight.shape, floatsOf(weight))]);
    }
    return this.node('Add', [product, graph.constant(`${name}.bias`, [out], floatsOf(bias))], [tokens.shape[0], out]);
  }

  batchNorm(name: string, image: Node): Node {
    const parameters = [layerParameters.norm, layerParameters.statistics].flatMap((group) =>
      group(this.floats, name, this.channels(image)),
    );
    return this.node('BatchNormalization', [image, ...parameters], image.shape, {
      epsilon: { float: BATCH_NORM_EPSILON },
    });
  }

  layerNorm(name: string, tokens: Node): Node {
    return this.normalise(tokens, layerParameters.norm(this.floats, name, this.channels(tokens)));
  }

  standardise(tokens: Node): Node {
    const channels = this.channels(tokens);
    return this.normalise(tokens, [
      this.graph.constant(`ones(${channels})`, [channels], new Float32Array(channels).fill(1)),
    ]);
  }

  relu(x: Node): Node {
    return this.node('Relu', [x], x.shape);
  }

  gelu(x: Node): Node {
    return this.node('Gelu', [x], x.shape);
  }

  sigmoid(x: Node): Node {
    return this.node('Sigmoid', [x], x.shape);
  }

  add(a: Node, b: Node): Node {
    return this.node('Add', [a, b], a.shape);
  }

  mul(a: Node, b: Node): Node {
    return this.node('Mul', [a, b], a.shape);
  }

  affine(x: Node, scale: number, offset: number): Node {
    const scaled = this.node('Mul', [x, this.graph.scalar(scale)], x.shape);
    return offset ? this.node('Add', [scaled, this.graph.scalar(offset)], x.shape) : scaled;
  }

  matmul(a: Node, b: Node, transposed: 'first' | 'second'): Node {
    const [left, right] = transposed === 'first' ? [this.transpose(a, [1, 0]), b] : [a, this.transpose(b, [1, 0])];
    return this.node('MatMul', [left, right], [left.shape[0], right.shape[1]]);
  }

  attention(packed: Node, heads: number): Node {
    const [count, width] = [packed.shape[0], packed.shape[1] / 3];
    const [queries, keys, values] = this.graph
      .multiple('Split', [packed.name], 3, { axis: 2, num_outputs: 3 })
      .map((name) => this.reshape({ name, shape: [count, width] }, [count, heads, width / heads]));
    const scores = this.node(
      'MatMul',
      [this.transpose(queries, [1, 0, 2]), this.transpose(keys, [1, 2, 0])],
      [heads, count, count],
    );
    const shares = this.node('Softmax', [this.affine(scores, Math.sqrt(heads / width), 0)], scores.shape, { axis: -1 });
    const mixed = this.node('MatMul', [shares, this.transpose(values, [1, 0, 2])], [heads, count, width / heads]);
    return this.reshape(this.transpose(mixed, [1, 0, 2]), [count, width]);
  }

  concat(parts: Node[]): Node {
    const axis = isImage(parts[0]) ? 0 : 1;
    const channels = parts.reduce((sum, part) => sum + part.shape[axis], 0);
    return this.node('Concat', parts, parts[0].shape.with(axis, channels), { axis: axis + 1 });
  }

  slice(image: Node, firstChannel: number, count: number): Node {
    return this.range(image, firstChannel, count);
  }

  resize(image: Node, side: number, alignCorners: boolean): Node {
    if (side === this.side(image)) return image;
    const shape = [image.shape[0], side, side];
    const attributes = {
      mode: 'linear',
      coordinate_transformation_mode: alignCorners ? 'align_corners' : 'half_pixel',
    };
    return this.node('Resize', [image, '', '', this.graph.dimensions(shape)], shape, attributes);
  }

  maxPool(image: Node, options: PoolOptions): Node {
    return this.pool('MaxPool', image, options);
  }

  averagePool(image: Node, options: PoolOptions): Node {
    return this.pool('AveragePool', image, options, { count_include_pad: 1 });
  }

  depthToSpace(image: Node): Node {
    const [channels, side] = image.shape;
    return this.node('DepthToSpace', [image], [channels / 4, side * 2, side * 2], { blocksize: 2 });
  }

  toTokens(image: Node): Node {
    return this.transpose(this.reshape(image, [image.shape[0], this.side(image) ** 2]), [1, 0]);
  }

  toImage(tokens: Node): Node {
    const [count, channels] = tokens.shape;
    return this.reshape(this.transpose(tokens, [1, 0]), [channels, Math.sqrt(count), Math.sqrt(count)]);
  }

  prependToken(token: Node, tokens: Node): Node {
    const repeated = this.node('Expand', [token, this.graph.dimensions(token.shape)], token.shape);
    return this.node('Concat', [repeated, tokens], tokens.shape.with(0, tokens.shape[0] + 1), { axis: 1 });
  }

  sliceTokens(tokens: Node, first: number, count: number): Node {
    return this.range(tokens, first, count);
  }
}
