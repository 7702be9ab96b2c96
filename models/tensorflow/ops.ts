import { BATCH_NORM_EPSILON, layerParameters } from '../ops';
import type { ConvOptions, Initial, Ops, PoolOptions } from '../ops';
import * as kernels from './kernels';
import { tf } from './library';
import type { Tensor } from './library';
import type { Parameters } from './parameters';

const BATCH_NORM_MOMENTUM = 0.1;

/** Runs a network eagerly. Images are [batch, side, side, channels] and tokens [batch, count, channels]. */
export class TensorFlowOps implements Ops<Tensor> {
  constructor(
    private readonly parameters: Parameters,
    private readonly training = false,
  ) {}

  readonly standardise = kernels.standardise;
  readonly relu = kernels.relu;
  readonly gelu = kernels.gelu;
  readonly sigmoid = kernels.sigmoid;
  readonly attention = kernels.attention;
  readonly resize = kernels.resize;
  readonly depthToSpace = kernels.depthToSpace;

  channels(x: Tensor): number {
    return x.shape[x.rank - 1];
  }

  side(image: Tensor): number {
    return image.shape[1] as number;
  }

  parameter(name: string, shape: number[], initial: Initial): Tensor {
    return this.parameters.get(name, shape, initial);
  }

  conv(name: string, image: Tensor, options: ConvOptions): Tensor {
    const [filter, bias] = layerParameters.conv(this.parameters.get, name, this.channels(image), options);
    const result = kernels.conv(image, filter, options);
    return bias ? kernels.addBias(result, bias) : result;
  }

  linear(name: string, tokens: Tensor, out: number, gain?: number): Tensor {
    const channels = this.channels(tokens);
    const [weight, bias] = layerParameters.linear(this.parameters.get, name, channels, out, gain);
    return kernels
      .addBias(kernels.matmul(tokens.reshape([-1, channels]), weight), bias)
      .reshape(tokens.shape.with(-1, out));
  }

  batchNorm(name: string, image: Tensor): Tensor {
    const [scale, offset] = layerParameters.norm(this.parameters.get, name, this.channels(image));
    const running = layerParameters.statistics(this.parameters.get, name, this.channels(image));
    if (!this.training)
      return image
        .sub(running[0])
        .mul(scale.mul(running[1].add(BATCH_NORM_EPSILON).rsqrt()))
        .add(offset);
    return kernels.batchNorm(image, scale, offset, (...seen) => {
      running.forEach((statistic, i) =>
        statistic.assign(statistic.add(seen[i].sub(statistic).mul(BATCH_NORM_MOMENTUM))),
      );
    });
  }

  layerNorm(name: string, tokens: Tensor): Tensor {
    const [scale, offset] = layerParameters.norm(this.parameters.get, name, this.channels(tokens));
    return kernels.addBias(kernels.standardise(tokens).mul(scale), offset);
  }

  add(a: Tensor, b: Tensor): Tensor {
    return a.add(b);
  }

  mul(a: Tensor, b: Tensor): Tensor {
    return a.mul(b);
  }

  affine(x: Tensor, scale: number, offset: number): Tensor {
    return offset ? x.mul(scale).add(offset) : x.mul(scale);
  }

  matmul(a: Tensor, b: Tensor, transposed: 'first' | 'second'): Tensor {
    return kernels.matmul(a, b, transposed === 'first', transposed === 'second');
  }

  concat(parts: Tensor[]): Tensor {
    return parts.length > 1 ? tf.concat(parts, parts[0].rank - 1) : parts[0];
  }

  slice(image: Tensor, firstChannel: number, count: number): Tensor {
    return image.slice([0, 0, 0, firstChannel], [-1, -1, -1, count]);
  }

  maxPool(image: Tensor, options: PoolOptions): Tensor {
    return kernels.pool('Max', image, options);
  }

  averagePool(image: Tensor, options: PoolOptions): Tensor {
    return kernels.pool('Avg', image, options);
  }

  toTokens(image: Tensor): Tensor {
    return image.reshape([image.shape[0], -1, this.channels(image)]);
  }

  toImage(tokens: Tensor): Tensor {
    const [batch, count, channels] = tokens.shape as number[];
    return tokens.reshape([batch, Math.sqrt(count), Math.sqrt(count), channels]);
  }

  prependToken(token: Tensor, tokens: Tensor): Tensor {
    return tf.concat([token.tile([tokens.shape[0], 1, 1]), tokens], 1);
  }

  sliceTokens(tokens: Tensor, first: number, count: number): Tensor {
    return tokens.slice([0, first, 0], [-1, count, -1]);
  }
}
