import { layerParameters } from '../ops';
import type { ConvOptions, PoolOptions } from '../ops';
import { floatsOf, stepForPair } from '../weights';
import type { WeightSource } from '../weights';
import type { Graph, Node } from './graph';
import { OnnxOps } from './ops';

/** For each convolution that may run as int8: the least and greatest value of its input, then of its output. */
export type Ranges = Record<string, [number, number, number, number]>;

/** A value as unsigned bytes, with the names of the scale and zero point that give it back. */
interface Bytes {
  name: string;
  step: number;
  mapping: [scale: string, zero: string];
}

function quantiseFilters(filters: Float32Array, [count, channels]: number[]): { data: Int8Array; scale: Float32Array } {
  const [data, scale, length] = [new Int8Array(filters.length), new Float32Array(count), filters.length / count];
  // Kernels pair neighbouring channels. Where their number is odd, any two weights may meet.
  const partner = channels % 2 ? 0 : length / channels;
  for (let filter = 0; filter < count; filter++) {
    const [start, end] = [filter * length, (filter + 1) * length];
    let step = 1e-12;
    for (let pair = start; pair < end; pair += 2 * partner || 1) {
      for (let i = pair; i < pair + (partner || 1); i++)
        step = Math.max(step, stepForPair(filters[i], filters[i + partner]));
    }
    scale[filter] = step;
    const gain = 1 / step;
    // Truncating a positive number rounds it several times faster than Math.round does.
    for (let i = start; i < end; i++) data[i] = ((filters[i] * gain + 128.5) | 0) - 128;
  }
  return { data, scale };
}

/**
 * Runs convolutions with known ranges as int8. Every result is offered as floats and as bytes, and the graph drops
 * the form that nothing reads, so a chain of convolutions, ReLUs and pools stays in bytes throughout.
 */
export class CalibratedOps extends OnnxOps {
  private readonly bytesOf = new Map<Node, Bytes>();
  private readonly rectified = new Map<Node, () => Node>();

  constructor(
    graph: Graph,
    weights: WeightSource,
    private readonly ranges: Ranges,
  ) {
    super(graph, weights, true);
  }

  private mappingFor(least: number, greatest: number): Omit<Bytes, 'name'> {
    const step = (Math.max(greatest, 0) - Math.min(least, 0)) / 255 || 1;
    const zero = Math.round(-Math.min(least, 0) / step);
    return { step, mapping: [this.graph.scalar(step), this.graph.constant(`byte(${zero})`, [], Uint8Array.of(zero))] };
  }

  private toBytes(x: Node, least: number, greatest: number): Bytes {
    if (!this.bytesOf.has(x)) {
      const form = this.mappingFor(least, greatest);
      this.bytesOf.set(x, { ...form, name: this.graph.single('QuantizeLinear', [x.name, ...form.mapping]) });
    }
    return this.bytesOf.get(x)!;
  }

  private fromBytes(bytes: Bytes, shape: number[]): Node {
    const floats = this.node('DequantizeLinear', [bytes.name, ...bytes.mapping], shape);
    this.bytesOf.set(floats, bytes);
    return floats;
  }

  override conv(name: string, image: Node, options: ConvOptions): Node {
    if (!Object.hasOwn(this.ranges, name)) return super.conv(name, image, options);
    const { graph } = this;
    const [inputLeast, inputGreatest, least, greatest] = this.ranges[name];
    const input = this.toBytes(image, inputLeast, inputGreatest);
    const [weight, bias] = layerParameters.conv(this.weights, name, this.channels(image), options);
    const { data, scale } = quantiseFilters(floatsOf(weight), weight.shape);
    const filters = [
      graph.constant(`${name}.weight`, weight.shape, data),
      graph.constant(`${name}.scale`, [options.out], scale),
      graph.constant('signed zero', [], Int8Array.of(0)),
    ];
    const offsets = Int32Array.from(scale, (unit, i) => Math.round(bias ? floatsOf(bias)[i] / (unit * input.step) : 0));
    const { shape, attributes } = this.convLayout(image, options);
    const within = (floor: number): Node => {
      const form = this.mappingFor(floor, greatest);
      const inputs = [input.name, ...input.mapping, ...filters, ...form.mapping];
      inputs.push(graph.constant(`${name}.bias`, [options.out], offsets));
      return this.fromBytes({ ...form, name: graph.single('QLinearConv', inputs, attributes) }, shape);
    };
    const result = within(least);
    // Bytes that start at zero are a ReLU, and spend none of their levels below it.
    this.rectified.set(result, () => within(0));
    return result;
  }

  override relu(x: Node): Node {
    return this.rectified.get(x)?.() ?? super.relu(x);
  }

  override maxPool(image: Node, options: PoolOptions): Node {
    const bytes = this.bytesOf.get(image);
    const pooled = super.maxPool({ ...image, name: (bytes ?? image).name }, options);
    return bytes ? this.fromBytes({ ...bytes, name: pooled.name }, pooled.shape) : pooled;
  }
}
