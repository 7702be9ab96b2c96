import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { square } from '../../core/raster';
import { resizeLinear } from '../../core/resample';
import { sigmoid } from '../../core/upsample';
import { sourceOf } from '../../main/dataset/dataset';
import { loadFrame } from '../../main/dataset/load';
import { openFrames } from '../../main/workspace/labels';
import { calibrated } from '../../models/calibration';
import { readCheckpoint } from '../../models/import/checkpoint';
import { recognise } from '../../models/import/recognise';
import { encodeModel, parameterCount, readModel, weightsFor, wholeStage } from '../../models/model';
import { BACKBONE_NAMES } from '../../models/networks/backbones';
import { paperArchitectureSchema, paperStage } from '../../models/networks/paper';
import { onnxRunner } from '../../models/onnx/runner';
import { openPredictor } from '../../models/predictor';
import { decodeSafetensors, encodeSafetensors } from '../../models/safetensors';
import { elementCount, stored } from '../../models/weights';
import { DEFAULT_MODEL, PACKAGE_ROOT } from '../../main/paths';
import { SHARED, hasShared, python, pythonHas, scratch, writeFiles } from '../support/files';
import { bianet, bianetJson, hasTensorFlow } from '../support/processes';

const withTensorFlow = await hasTensorFlow();
const fixture = (name) => readFileSync(join(PACKAGE_ROOT, 'test/fixtures', name));
const shapesOf = (architecture) => weightsFor(architecture, (_, shape) => ({ shape, data: new Float32Array(0) }));

function filled({ seed, shape, scale, offset }) {
  const data = new Float32Array(elementCount(shape));
  for (let i = 0; i < data.length; i++) {
    let x = (i + Math.imul(seed, 0x9e3779b1)) | 0;
    x = Math.imul(x ^ (x >>> 16), 0x85ebca6b);
    x = Math.imul(x ^ (x >>> 13), 0xc2b2ae35);
    data[i] = (((x ^ (x >>> 16)) >>> 0) / 2 ** 31 - 1) * scale + offset;
  }
  return data;
}

describe.skipIf(!hasShared)('the authors’ networks', () => {
  test.each(BACKBONE_NAMES)('%s gives the eight reference maps on both engines', async (name) => {
    const reference = JSON.parse(readFileSync(join(SHARED, 'reference', `${name}.json`), 'utf8'));
    const tensors = reference.tensors
      .filter(({ dtype }) => dtype !== 'int64')
      .map((tensor) => [tensor.name, { shape: tensor.shape, data: filled(tensor) }]);
    const { architecture, weights } = recognise(new Map(tensors), '');
    expect(architecture).toEqual(paperArchitectureSchema.parse({ name }));
    expect(parameterCount(weights)).toBe(reference.parameters);
    const engines = [
      onnxRunner,
      ...(withTensorFlow ? [(await import('../../models/tensorflow/runner')).tensorFlowRunner] : []),
    ];
    for (const open of engines) {
      const runner = await open(paperStage(architecture), stored(weights));
      const logits = await runner.run({ rgb: filled(reference.inputs.rgb), dep: filled(reference.inputs.depth) });
      await runner.dispose();
      for (const [head, expected] of Object.entries(reference.expected)) {
        const data = logits[head === 'rgb' ? 'colour' : head];
        const map = resizeLinear({ ...square(Math.sqrt(data.length)), data }, square(224), true).data;
        const gaps = expected.map((value, i) =>
          Math.abs(value - sigmoid(map[(3 + 20 * Math.floor(i / 12)) * 224 + 3 + 20 * (i % 12)])),
        );
        expect(Math.max(...gaps), `${head} on ${open.name}`).toBeLessThan(1e-4);
      }
    }
  });

  test('VGG-16 in int8 stays within a grey level of floats on a photograph, unless its weights forbid int8', async () => {
    const { tensors } = JSON.parse(readFileSync(join(SHARED, 'reference/vgg16.json'), 'utf8'));
    const model = recognise(
      new Map(tensors.map((tensor) => [tensor.name, { shape: tensor.shape, data: filled(tensor) }])),
      '',
    );
    const path = join(writeFiles({ 'vgg.safetensors': encodeModel(await calibrated(model)) }), 'vgg.safetensors');
    const { dataset } = await openFrames(join(SHARED, 'data/sod'), {});
    const frame = await loadFrame(sourceOf(dataset, dataset.frames[0]));
    const maps = [];
    for (const variant of [model, await readModel(path)]) {
      const predictor = await openPredictor(variant, 'cpu');
      maps.push(predictor.saliency(await predictor.decode(await predictor.encode(frame)), frame).data);
      await predictor.dispose();
    }
    const gap = maps[0].reduce((sum, level, i) => sum + Math.abs(level - maps[1][i]), 0) / maps[0].length;
    expect(gap).toBeGreaterThan(0);
    expect(gap).toBeLessThan(1);

    // One huge channel leaves the others no levels.
    model.weights.get('rgb_sout.vgg.0.bias').data[0] = 1000;
    const next = model.weights.get('rgb_sout.vgg.2.weight').data;
    for (let filter = 0; filter < 64; filter++) next.fill(0, filter * 64 * 9, filter * 64 * 9 + 9);
    expect((await calibrated(model)).ranges).toBeUndefined();
  });

  test.skipIf(!pythonHas('torch')).each([
    ['vgg16', '--legacy'],
    ['res2net50', '--zip'],
  ])('a %s checkpoint (%s) imports', async (name, container) => {
    const [pth, out] = ['model.pth', 'model.safetensors'].map((file) => join(scratch(), file));
    spawnSync(process.env.BIANET_PYTHON ?? 'python3', [
      '-B',
      join(SHARED, 'reference/checkpoint.py'),
      join(SHARED, 'reference', `${name}.json`),
      pth,
      container,
    ]);
    expect(await bianetJson('model', 'import', pth, '--out', out)).toMatchObject({ architecture: name });
    const [first] = JSON.parse(readFileSync(join(SHARED, 'reference', `${name}.json`), 'utf8')).tensors;
    expect((await readModel(out)).weights.get(first.name).data).toEqual(filled(first));
  });
});

test('parameter counts are those of the paper’s Table V', () => {
  const millions = [0, 1, 2, 3, 4, 5].map(
    (mbamLevels) => parameterCount(shapesOf(paperArchitectureSchema.parse({ name: 'vgg16', mbamLevels }))) / 1e6,
  );
  // The top two levels each add 1.84 million, so one level gives 46.8 where the table has 46.9.
  for (const [levels, published] of [45.0, 46.9, 48.7, 49.6, 50.1, 50.4].entries()) {
    expect(Math.abs(millions[levels] - published)).toBeLessThan(levels === 1 ? 0.1 : 0.05);
  }
});

test('every variant is recognised from its tensors', () => {
  const variant = fc.record({
    name: fc.constantFrom(...BACKBONE_NAMES),
    mbamLevels: fc.nat(5),
    depth: fc.boolean(),
    foregroundFirst: fc.boolean(),
    backgroundFirst: fc.boolean(),
  });
  fc.assert(
    fc.property(
      variant,
      (architecture) => void expect(recognise(shapesOf(architecture), '').architecture).toEqual(architecture),
    ),
    { numRuns: 40 },
  );
});

describe.each(['legacy.pth', 'zip.pth'])('the container of %s', (name) => {
  test('gives its tensors, views and transposes included', () => {
    const tensors = Object.fromEntries(
      [...readCheckpoint(fixture(name))].map(([key, { shape, data }]) => [key, [shape, [...data]]]),
    );
    expect(tensors).toEqual({
      matrix: [
        [2, 3],
        [0, 1, 2, 3, 4, 5],
      ],
      transposed: [
        [3, 2],
        [0, 3, 1, 4, 2, 5],
      ],
      row: [[3], [3, 4, 5]],
    });
  });

  test('cut or altered, gives whole tensors or an error', () => {
    fc.assert(
      fc.property(fc.nat(), fc.option(fc.nat(255)), (place, byte) => {
        const whole = fixture(name);
        const at = place % whole.length;
        let weights;
        try {
          weights = readCheckpoint(byte === null ? whole.subarray(0, at) : whole.fill(byte, at, at + 1));
        } catch (error) {
          return void expect(error.message).toMatch(/^(it |the file|tensor )/);
        }
        for (const { shape, data } of weights.values()) expect(data.length).toBe(elementCount(shape));
      }),
      { numRuns: 500 },
    );
  });
});

test('a checkpoint that asks for code to be run, or that is another network’s, is refused by name', async () => {
  const folder = writeFiles({
    'code.pth': Buffer.from('\x80\x02cbuiltins\nprint\nX\x02\0\0\0hi\x85R.', 'latin1'),
    'other.pth': fixture('zip.pth'),
  });
  const attempt = (file) => bianet(['model', 'import', join(folder, file), '--out', join(folder, 'out')]);
  expect(await attempt('code.pth')).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringMatching(/code\.pth: it holds a builtins\.print object/),
  });
  expect(await attempt('other.pth')).toMatchObject({ code: 1, stderr: expect.stringContaining('not those of BiANet') });
});

test('safetensors keep floats and bytes, and a cut file is refused', () => {
  const weights = new Map([
    ['floats', { shape: [3], data: Float32Array.of(1, 2, 3) }],
    ['bytes', { shape: [1, 3], data: Int8Array.of(-1, 0, 127), scale: Float32Array.of(1, 2, 4) }],
  ]);
  const file = encodeSafetensors({ metadata: { note: 'ü' }, weights });
  expect(decodeSafetensors(file)).toEqual({ metadata: { note: 'ü' }, weights });
  for (let length = 0; length < file.length; length++)
    expect(() => decodeSafetensors(file.subarray(0, length))).toThrow(/not a safetensors file|cut short/);
});

test.skipIf(!pythonHas('onnxruntime'))(
  'Python’s onnxruntime runs the exported model with the same result',
  async () => {
    const planes = filled({ seed: 1, shape: [9, 320, 320], scale: 1, offset: 0 });
    const folder = writeFiles({ planes: Buffer.from(planes.buffer) });
    await bianetJson('model', 'export', 'default', '--out', join(folder, 'model.onnx'));
    const script = `
import json, sys, numpy as np, onnxruntime
planes = np.fromfile(sys.argv[1] + '/planes', np.float32).reshape(1, 9, 320, 320)
print(json.dumps(onnxruntime.InferenceSession(sys.argv[1] + '/model.onnx').run(['saliency'], {'planes': planes})[0].ravel().tolist()))`;
    const { architecture, weights } = await readModel(DEFAULT_MODEL);
    const { s1 } = await (await onnxRunner(wholeStage(architecture), stored(weights), { int8: false })).run({ planes });
    expect(
      python(script, folder).reduce((most, value, i) => Math.max(most, Math.abs(value - sigmoid(s1[i]))), 0),
    ).toBeLessThan(1e-4);
  },
);
