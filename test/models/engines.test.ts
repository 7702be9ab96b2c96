import { describe, expect, test } from 'vitest';
import { Random } from '../../core/random';
import { readModel, wholeStage } from '../../models/model';
import { onnxRunner } from '../../models/onnx/runner';
import { framePlanes } from '../../models/planes';
import { elementCount, initialising, quantise, stored } from '../../models/weights';
import { meanDifference, square } from '../../core/raster';
import { sigmoid } from '../../core/upsample';
import { DEFAULT_MODEL } from '../../main/paths';
import { scene } from '../support/files';
import { hasTensorFlow } from '../support/processes';

const IMAGE = [8, 6, 6];
const TOKENS = [9, 12];
const conv = (options) => [{ x: IMAGE }, (ops, { x }) => ops.conv('c', x, { out: 3, ...options })];
const onImage = (apply) => [{ x: IMAGE }, (ops, { x }) => apply(ops, x)];
const onTokens = (apply) => [{ x: TOKENS }, (ops, { x }) => apply(ops, x)];

const CASES = {
  'conv 1×1': conv({ kernel: 1, bias: false }),
  'conv 3×3': conv({ kernel: 3 }),
  'conv dilated': conv({ kernel: 3, dilation: 3 }),
  'conv 3×3 at stride 2': conv({ kernel: 3, stride: 2 }),
  'conv 4×4 at stride 2': conv({ kernel: 4, stride: 2 }),
  'conv with wide padding': conv({ kernel: 5, padding: 3 }),
  'conv on patches': conv({ kernel: 3, stride: 3, padding: 0 }),
  batchNorm: onImage((ops, x) => ops.batchNorm('n', x)),
  relu: onImage((ops, x) => ops.relu(x)),
  sigmoid: onImage((ops, x) => ops.sigmoid(x)),
  affine: onImage((ops, x) => ops.affine(x, -2, 1)),
  slice: onImage((ops, x) => ops.slice(x, 2, 3)),
  'resize by half pixels': onImage((ops, x) => ops.resize(x, 13, false)),
  'resize down': onImage((ops, x) => ops.resize(x, 5, false)),
  'resize by corners': onImage((ops, x) => ops.resize(x, 12, true)),
  maxPool: onImage((ops, x) => ops.maxPool(x, { kernel: 2 })),
  'maxPool with padding': onImage((ops, x) => ops.maxPool(x, { kernel: 3, stride: 2, padding: 1 })),
  averagePool: onImage((ops, x) => ops.averagePool(x, { kernel: 3, stride: 2, padding: 1 })),
  depthToSpace: onImage((ops, x) => ops.depthToSpace(x)),
  toTokens: onImage((ops, x) => ops.toTokens(x)),
  toImage: onTokens((ops, x) => ops.toImage(x)),
  gelu: onTokens((ops, x) => ops.gelu(x)),
  linear: onTokens((ops, x) => ops.linear('l', x, 5)),
  layerNorm: onTokens((ops, x) => ops.layerNorm('n', x)),
  standardise: onTokens((ops, x) => ops.standardise(x)),
  attention: onTokens((ops, x) => ops.attention(x, 2)),
  sliceTokens: onTokens((ops, x) => ops.sliceTokens(x, 1, 4)),
  prependToken: onTokens((ops, x) => ops.prependToken(ops.parameter('p', [1, 1, 12], { deviation: 1 }), x)),
  add: [{ a: TOKENS, b: [1, 12] }, (ops, { a, b }) => ops.add(a, b)],
  mul: [{ a: IMAGE, b: [1, 6, 6] }, (ops, { a, b }) => ops.mul(a, b)],
  concat: [{ a: IMAGE, b: [1, 6, 6] }, (ops, { a, b }) => ops.concat([a, b])],
  'matmul, first transposed': [{ a: [9, 3], b: TOKENS }, (ops, { a, b }) => ops.matmul(a, b, 'first')],
  'matmul, second transposed': [{ a: TOKENS, b: [3, 12] }, (ops, { a, b }) => ops.matmul(a, b, 'second')],
};

/** Distinct values that stay clear of zero, so that a small step crosses no kink of ReLU or max pooling. */
function spreadValues(count, random) {
  return Float32Array.from(
    random.shuffled(Array.from({ length: count }, (_, i) => (4 * (i - Math.floor(count / 2) + 0.5)) / count)),
  );
}

const largestGap = (a, b) =>
  a.reduce((most, value, i) => Math.max(most, Math.abs(value - b[i])), Math.abs(a.length - b.length));

describe.skipIf(!(await hasTensorFlow()))('TensorFlow', () => {
  async function checkGradients(loss, variables, random) {
    const { tf } = await import('../../models/tensorflow/library');
    const { gradientsOf } = await import('../../models/tensorflow/native');
    const { grads } = gradientsOf(loss, variables);
    for (const variable of variables) {
      const [values, gradient] = [variable.dataSync(), grads[variable.name].dataSync()];
      const lossWith = (index, step) => {
        variable.assign(tf.tensor(values.with(index, values[index] + step), variable.shape));
        return loss().dataSync()[0];
      };
      for (const index of random.shuffled([...values.keys()]).slice(0, 12)) {
        const slope = (lossWith(index, 2e-3) - lossWith(index, -2e-3)) / 4e-3;
        expect(Math.abs(slope - gradient[index])).toBeLessThan(0.01 * Math.max(1, Math.abs(slope)));
      }
      lossWith(0, 0);
    }
  }

  test.each(Object.keys(CASES))(
    '%s agrees with ONNX Runtime, and its gradients with finite differences',
    async (name) => {
      const { tf } = await import('../../models/tensorflow/library');
      const { TensorFlowOps } = await import('../../models/tensorflow/ops');
      const { Parameters } = await import('../../models/tensorflow/parameters');
      const { tensorFlowRunner, toBatch } = await import('../../models/tensorflow/runner');
      const [inputs, apply] = CASES[name];
      const random = new Random(1);
      const fresh = initialising(new Map(), random);
      const weights = (tensor, shape, initial) =>
        fresh(
          tensor,
          shape,
          tensor.endsWith('running_var') ? { fill: 2 } : { deviation: 0.5, ...(initial.fill === undefined && initial) },
        );
      const stage = { inputs, run: (ops, values) => ({ y: apply(ops, values) }) };
      const values = Object.fromEntries(
        Object.entries(inputs).map(([key, shape]) => [key, spreadValues(elementCount(shape), random)]),
      );
      expect(
        largestGap(
          (await (await onnxRunner(stage, weights)).run(values)).y,
          (await tensorFlowRunner(stage, weights).run(values)).y,
        ),
      ).toBeLessThan(1e-5);

      const parameters = new Parameters(weights);
      const ops = new TensorFlowOps(parameters, true);
      const batch = Object.fromEntries(
        Object.entries(inputs).map(([key, shape]) => [
          key,
          tf.variable(toBatch([values[key], values[key].toReversed()], shape)),
        ]),
      );
      const { shape } = apply(ops, batch);
      const direction = tf.tensor(
        Float32Array.from({ length: elementCount(shape) }, () => random.around(1)),
        shape,
      );
      const trained = [...parameters.variables]
        .filter(([tensor]) => !tensor.includes('running'))
        .map(([, variable]) => variable);
      await checkGradients(() => apply(ops, batch).mul(direction).sum(), [...Object.values(batch), ...trained], random);
    },
  );

  test.each(['crossEntropy', 'overlapLoss'])('%s has the gradient of finite differences', async (name) => {
    const { tf } = await import('../../models/tensorflow/library');
    const losses = await import('../../models/training/losses');
    const random = new Random(2);
    const logits = tf.variable(tf.tensor(spreadValues(32, random), [2, 4, 4, 1]));
    const truth = Float32Array.from({ length: 32 }, () => random.pick([0, 0.3, 1]));
    await checkGradients(() => losses[name](logits, tf.tensor(truth, [2, 4, 4, 1])).mul(50), [logits], random);
  });

  test('both engines give the same maps with the shipped model', async () => {
    const { tensorFlowRunner } = await import('../../models/tensorflow/runner');
    const { architecture, weights } = await readModel(DEFAULT_MODEL);
    const { colour, metres } = scene(1, { width: 320, height: 320 });
    const planes = framePlanes(colour, { ...metres, data: metres.data.map((distance) => 0.5 / distance) });
    const onnx = await (await onnxRunner(wholeStage(architecture), stored(weights), { int8: false })).run({ planes });
    const tensorFlow = await tensorFlowRunner(wholeStage(architecture), stored(weights)).run({ planes });
    for (const head of Object.keys(onnx)) expect(largestGap(onnx[head], tensorFlow[head]), head).toBeLessThan(2e-3);
  });
});

test.each([
  [{ batch: 2 }, 0.01],
  [{ batch: 2, half: true }, 0.5],
])('the shipped model with %o gives each frame its own map', async (format, greyLevels) => {
  const { architecture, weights } = await readModel(DEFAULT_MODEL);
  const open = (options) => onnxRunner(wholeStage(architecture), stored(weights), { int8: false, ...options });
  const [plain, other] = [await open({}), await open(format)];
  const inputs = [1, 2, 3].map((seed) => ({ planes: framePlanes(scene(seed, square(320)).colour, undefined) }));
  const maps = async (runner) =>
    (await Promise.all(inputs.map(runner.run))).map(({ s1 }) => ({ data: s1.map((logit) => 255 * sigmoid(logit)) }));
  const [wanted, got] = [await maps(plain), await maps(other)];
  expect(meanDifference(wanted[0], wanted[1])).toBeGreaterThan(5);
  wanted.forEach((map, i) => expect(meanDifference(map, got[i])).toBeLessThan(greyLevels));
});

test.each([
  ['a matrix', [16, 64], (ops, x) => ops.linear('l', x, 16), 64],
  ['a convolution', [64, 8, 8], (ops, x) => ops.conv('c', x, { out: 16, kernel: 3, padding: 0 }), 64 * 9],
  ['a convolution of colour', [3, 8, 8], (ops, x) => ops.conv('c', x, { out: 16, kernel: 3, padding: 0 }), 3 * 9],
])('%s in int8 does not clip the largest bytes', async (_, shape, apply, inputCount) => {
  const ones = (_name, size) => {
    const tensor = { shape: size, data: new Float32Array(elementCount(size)).fill(1) };
    return size.length === 2 ? quantise(tensor) : tensor;
  };
  const stage = { inputs: { x: shape }, run: (ops, { x }) => ({ y: apply(ops, x) }) };
  const runner = await onnxRunner(stage, ones, { ranges: { c: [0, 1, 0, 2 * inputCount] } });
  const { y } = await runner.run({ x: new Float32Array(elementCount(shape)).fill(1) });
  for (const sum of new Set(y)) expect(sum / (inputCount + 1)).toBeCloseTo(1, 1);
});

test('no two neighbouring weights of the shipped model sum to more than a byte', async () => {
  const matrices = [...(await readModel(DEFAULT_MODEL)).weights.values()].filter(({ scale }) => scale);
  expect(matrices.length).toBeGreaterThan(40);
  for (const { data, scale } of matrices) {
    let largest = 0;
    for (let row = 0; row < data.length; row += 2 * scale.length)
      for (let i = row; i < row + scale.length; i++)
        largest = Math.max(largest, Math.abs(data[i] + data[i + scale.length]));
    expect(largest).toBeLessThanOrEqual(128);
  }
});
