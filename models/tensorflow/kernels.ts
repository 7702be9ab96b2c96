import { BATCH_NORM_EPSILON, LAYER_NORM_EPSILON, convGeometry, outputSide } from '../ops';
import type { ConvOptions, PoolOptions } from '../ops';
import { tf } from './library';
import type { Tensor } from './library';
import { differentiable, native, nativeOutputs, retain } from './native';

function integers(values: number[]): Tensor {
  return tf.tensor1d(values, 'int32');
}

function padded(x: Tensor, padding: number, value = 0): Tensor {
  return padding
    ? tf.pad(
        x,
        [
          [0, 0],
          [padding, padding],
          [padding, padding],
          [0, 0],
        ],
        value,
      )
    : x;
}

export function addBias(x: Tensor, bias: Tensor): Tensor {
  return differentiable(
    [x, bias],
    () => native('BiasAdd', [x, bias]),
    (dy) => [() => dy.clone(), () => native('BiasAddGrad', [dy])],
  );
}

export function conv(image: Tensor, filter: Tensor, options: ConvOptions): Tensor {
  const { kernel, stride, dilation, padding } = convGeometry(options);
  const [, side] = image.shape;
  const span = dilation * (kernel - 1) + 1;
  const same =
    (Math.ceil(side / stride) - 1) * stride + span - side === 2 * padding &&
    outputSide(side, span, stride, padding) === Math.ceil(side / stride);
  const x = same ? image : padded(image, padding);
  const attributes = {
    strides: [1, stride, stride, 1],
    dilations: [1, dilation, dilation, 1],
    padding: same ? 'SAME' : 'VALID',
  };
  return differentiable(
    [x, filter],
    () => native('Conv2D', [x, filter], attributes),
    (dy) => [
      () => native('Conv2DBackpropInput', [integers(x.shape), filter, dy], attributes),
      () => native('Conv2DBackpropFilter', [x, integers(filter.shape), dy], attributes),
    ],
  );
}

function product(a: Tensor, b: Tensor, transposeA: boolean, transposeB: boolean): Tensor {
  return a.rank === 2
    ? native('MatMul', [a, b], { transpose_a: transposeA, transpose_b: transposeB })
    : native('BatchMatMulV2', [a, b], { adj_x: transposeA, adj_y: transposeB });
}

export function matmul(a: Tensor, b: Tensor, transposeA = false, transposeB = false): Tensor {
  return differentiable(
    [a, b],
    () => product(a, b, transposeA, transposeB),
    (dy) => [
      () => (transposeA ? product(b, dy, transposeB, true) : product(dy, b, false, !transposeB)),
      () => (transposeB ? product(dy, a, true, transposeA) : product(a, dy, !transposeA, false)),
    ],
  );
}

export function relu(x: Tensor): Tensor {
  return differentiable(
    [x],
    () => native('Relu', [x]),
    (dy, y) => [() => native('ReluGrad', [dy, y])],
  );
}

export function sigmoid(x: Tensor): Tensor {
  return differentiable(
    [x],
    () => native('Sigmoid', [x]),
    (dy, y) => [() => native('SigmoidGrad', [y, dy])],
  );
}

export function gelu(x: Tensor): Tensor {
  let cumulative: Tensor;
  return differentiable(
    [x],
    () => x.mul((cumulative = retain(tf.tidy(() => x.mul(Math.SQRT1_2).erf().mul(0.5).add(0.5))))),
    (dy) => [
      () =>
        x
          .square()
          .mul(-0.5)
          .exp()
          .mul(x)
          .mul(1 / Math.sqrt(2 * Math.PI))
          .add(cumulative)
          .mul(dy),
    ],
  );
}

export function standardise(x: Tensor): Tensor {
  let inverseDeviation: Tensor;
  return differentiable(
    [x],
    () => {
      const centred = x.sub(x.mean(-1, true));
      inverseDeviation = retain(centred.square().mean(-1, true).add(LAYER_NORM_EPSILON).rsqrt());
      return centred.mul(inverseDeviation);
    },
    (dy, y) => [
      () =>
        dy
          .sub(dy.mean(-1, true))
          .sub(y.mul(dy.mul(y).mean(-1, true)))
          .mul(inverseDeviation),
    ],
  );
}

export function attention(packed: Tensor, heads: number): Tensor {
  const [batch, count, channels] = packed.shape;
  const headWidth = channels / 3 / heads;
  const toHeads = (x: Tensor): Tensor => x.reshape([batch, count, heads, headWidth]).transpose([0, 2, 1, 3]);
  const fromHeads = (x: Tensor): Tensor => x.transpose([0, 2, 1, 3]).reshape([batch, count, channels / 3]);
  const scale = headWidth ** -0.5;
  let queries: Tensor, keys: Tensor, values: Tensor, shares: Tensor, mixed: Tensor;
  return differentiable(
    [packed],
    () => {
      [queries, keys, values] = tf.split(packed, 3, 2).map(toHeads);
      queries = queries.mul(scale);
      shares = tf.tidy(() => native('Softmax', [product(queries, keys, false, true)]));
      mixed = product(shares, values, false, false);
      [queries, keys, values, shares, mixed].forEach(retain);
      return fromHeads(mixed);
    },
    (dy) => [
      () => {
        const dMixed = toHeads(dy);
        const dScores = product(dMixed, values, false, true).sub(dMixed.mul(mixed).sum(-1, true)).mul(shares);
        const parts = [
          product(dScores, keys, false, false).mul(scale),
          product(dScores, queries, true, false),
          product(shares, dMixed, true, false),
        ];
        return tf.concat(parts.map(fromHeads), 2);
      },
    ],
  );
}

export function resize(image: Tensor, side: number, alignCorners: boolean): Tensor {
  if (side === image.shape[1]) return image;
  const attributes = { align_corners: alignCorners, half_pixel_centers: !alignCorners };
  return differentiable(
    [image],
    () => native('ResizeBilinear', [image, integers([side, side])], attributes),
    (dy) => [() => native('ResizeBilinearGrad', [dy, image], attributes)],
  );
}

export function pool(
  kind: 'Max' | 'Avg',
  image: Tensor,
  { kernel, stride = kernel, padding = 0 }: PoolOptions,
): Tensor {
  const x = padded(image, padding, kind === 'Max' ? -1e30 : 0);
  const attributes = { ksize: [1, kernel, kernel, 1], strides: [1, stride, stride, 1], padding: 'VALID' };
  return differentiable(
    [x],
    () => native(`${kind}Pool`, [x], attributes),
    (dy, y) => [() => native(`${kind}PoolGrad`, kind === 'Max' ? [x, y, dy] : [integers(x.shape), dy], attributes)],
  );
}

export function depthToSpace(image: Tensor): Tensor {
  return differentiable(
    [image],
    () => native('DepthToSpace', [image], { block_size: 2 }),
    (dy) => [() => native('SpaceToDepth', [dy], { block_size: 2 })],
  );
}

/** Batch normalisation by the batch's own statistics, which it also reports. */
export function batchNorm(
  image: Tensor,
  scale: Tensor,
  offset: Tensor,
  report: (mean: Tensor, variance: Tensor) => void,
): Tensor {
  const attributes = { epsilon: { float: BATCH_NORM_EPSILON }, is_training: true };
  let saved: Tensor[];
  return differentiable(
    [image, scale, offset],
    () => {
      const [y, mean, variance, ...rest] = nativeOutputs(
        'FusedBatchNorm',
        [image, scale, offset, tf.zeros([0]), tf.zeros([0])],
        attributes,
        5,
      );
      report(mean, variance);
      saved = rest.map(retain);
      return y;
    },
    (dy) =>
      nativeOutputs('FusedBatchNormGrad', [dy, image, scale, ...saved], attributes, 5)
        .slice(0, 3)
        .map((gradient) => () => gradient),
  );
}
