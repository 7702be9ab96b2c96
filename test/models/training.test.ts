import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Random } from '../../core/random';
import { square } from '../../core/raster';
import { renderScene } from '../../core/scene';
import { grow } from '../../core/editing/morphology';
import { encodeMask } from '../../main/codecs/encode';
import { DEFAULT_MODEL } from '../../main/paths';
import { readModel, weightsFor } from '../../models/model';
import { frozenStage } from '../../models/networks/studio';
import { paperArchitectureSchema } from '../../models/networks/paper';
import { onnxRunner } from '../../models/onnx/runner';
import { recipeBatch } from '../../models/recipe/examples';
import { withBystanders } from '../../models/recipe/ranking';
import { FIRST_BYSTANDER } from '../../models/training/corrections';
import { encodeSafetensors } from '../../models/safetensors';
import { blend, initialising, quantise, stored } from '../../models/weights';
import { makeDataset, scene, scratch, writeFiles } from '../support/files';
import { bianetJson, hasTensorFlow, serve } from '../support/processes';

/** The masks are drawn with a wide margin, which the shipped model does not leave. */
async function looseDataset(count) {
  const folder = await makeDataset(count);
  for (let i = 0; i < count; i++)
    writeFiles({ [`GT/f${i}.png`]: await encodeMask(grow(scene(i + 1).mask, 6)) }, folder);
  return folder;
}

test('a blend moves what differs, and keeps what is new or the same', () => {
  const matrix = (...values) => ({ shape: [2, 1], data: Float32Array.from(values) });
  const frozen = quantise(matrix(1, -3));
  const weights = (tensors) => new Map(Object.entries(tensors));
  expect(
    blend(
      weights({ moved: matrix(0, 8), added: matrix(1, 2), frozen }),
      weights({ moved: matrix(4, 4), frozen }),
      0.25,
    ),
  ).toEqual(weights({ moved: matrix(1, 7), added: matrix(1, 2), frozen }));
});

test('bystanders leave the mask whole, and one subject always stays in it', () => {
  let changed = 0;
  for (let seed = 1; seed <= 20; seed++) {
    const { colour, objects } = renderScene(seed, square(64));
    const truth = { ...objects, data: objects.data.map((label) => (label ? 255 : 0)) };
    const ranked = withBystanders({ kind: 'crowd', colour, objects, truth }, 1, new Random(seed));
    const isSubject = (label) => label > 0 && label < FIRST_BYSTANDER;
    expect(ranked.truth.data).toEqual(ranked.objects.data.map((label) => (isSubject(label) ? 255 : 0)));
    expect(ranked.truth.data).toContain(255);
    if (ranked.truth !== truth) changed++;
  }
  expect(changed).toBeGreaterThan(3);
});

describe.skipIf(!(await hasTensorFlow()))('training', () => {
  test('a run that is stopped and resumed ends with the weights of one that was not, and leaks no tensor', async () => {
    const { train } = await import('../../models/training/trainer');
    const { tf } = await import('../../models/tensorflow/library');
    const task = {
      async prepare(_, random) {
        const values = Float32Array.from({ length: 32 }, () => random.normal());
        return (ops) =>
          ops
            .conv('c', tf.tensor(values, [1, 4, 4, 2]), { out: 4, kernel: 3 })
            .sub(1)
            .square()
            .mean();
      },
      rule: (_, shape) => ({ rate: 0.02, orthogonal: shape.length > 1 }),
      schedule: () => 1,
    };
    const counts = [];
    const straight = await train(task, new Map(), {
      steps: 10,
      seed: 1,
      onStep: () => void counts.push(tf.memory().numTensors),
    });
    expect(new Set(counts).size).toBe(1);

    const checkpoint = { path: join(scratch(), 'checkpoint'), identity: 'a', resume: true, everySeconds: 1000 };
    const controller = new AbortController();
    await expect(
      train(task, new Map(), {
        steps: 10,
        seed: 1,
        checkpoint,
        signal: controller.signal,
        onStep: (step) => void (step === 4 && controller.abort()),
      }),
    ).rejects.toThrow();
    await expect(
      train(task, new Map(), { steps: 10, seed: 1, checkpoint: { ...checkpoint, identity: 'b' } }),
    ).rejects.toThrow('other data');
    const steps = [];
    expect(
      await train(task, new Map(), { steps: 10, seed: 1, checkpoint, onStep: (step) => void steps.push(step) }),
    ).toEqual(straight);
    expect(steps).toEqual([5, 6, 7, 8, 9, 10]);
  });

  test('the recipe makes finite batches and takes steps on them', async () => {
    const { train } = await import('../../models/training/trainer');
    const { recipeTask } = await import('../../models/recipe/task');
    const { weights } = await readModel(DEFAULT_MODEL);
    const photo = async (i) => ({
      colour: scene(i).colour,
      truth: { ...scene(i).mask, data: scene(i).mask.data.map((value) => 255 * value) },
    });
    const nearness = async (i) => ({ ...scene(i).metres, data: scene(i).metres.data.map((metres) => 0.4 / metres) });
    const pair = async (i) => ({ ...(await photo(i)), nearness: await nearness(i) });
    const data = { photoCount: 5, depthCount: 5, pairCount: 5, photo, nearness, pair };
    const frozen = await onnxRunner(frozenStage(3), stored(weights));
    for (let step = 1; step <= 8; step++)
      for (const { planes } of await recipeBatch(data, frozen, 1, step))
        expect(planes.every(Number.isFinite)).toBe(true);
    const trained = await train(
      recipeTask((step) => recipeBatch(data, frozen, 1, step)),
      weights,
      { steps: 2, seed: 1 },
    );
    expect(trained.get('backbone.blocks.8.norm1.weight')).toEqual(weights.get('backbone.blocks.8.norm1.weight'));
    for (const name of ['backbone.blocks.9.norm1.weight', 'light.2.weight'])
      expect(trained.get(name).data).not.toEqual(weights.get(name).data);
  });

  test('bianet train teaches the default model another kind of mask', async () => {
    const [folder, out] = [await looseDataset(5), join(scratch(), 'tuned.safetensors')];
    const { before, after } = await bianetJson('train', folder, '--out', out, '--steps', '40');
    expect(after).toBeGreaterThan(before + 0.1);
    expect([existsSync(`${out}.checkpoint`), existsSync(join(folder, 'bianet-workspace'))]).toEqual([false, false]);
    expect(
      await bianetJson('predict', folder, '--model', out, '--out', scratch(), '--device', 'tensorflow'),
    ).toMatchObject({ written: 5 });
  });

  test('learning as it goes, the app adopts a better model, refreshes predictions, and can go back', async () => {
    const folder = await looseDataset(5);
    const { call } = await serve(folder);
    const { modelStamp, frames } = await call('open');
    await call('configure', { learnAsYouGo: true });
    const accept = (shown) => call('acceptAsShown', { frames: shown, writer: 'test' });
    await accept(frames.slice(0, 4));
    expect((await call('open')).jobs.map(({ name }) => name)).not.toContain('tune');
    await accept(frames.slice(4));
    const isRefreshed = (view) =>
      view.tuning.outcome && view.modelStamp !== modelStamp && view.frames.every(({ risk }) => risk !== undefined);
    await expect.poll(async () => isRefreshed(await call('open')), { timeout: 300_000, interval: 1000 }).toBe(true);
    const tuned = await call('open');
    expect(tuned).toMatchObject({
      models: ['default', 'tuned-1'],
      settings: { model: 'tuned-1' },
      tuning: { outcome: { adopted: true } },
    });
    const held = tuned.tuning.outcome.frames.map(({ id }) => id);
    expect((await readModel(join(tuned.workspace, 'models/tuned-1.safetensors'))).trainedOn.toSorted()).toEqual(
      frames
        .filter(({ id }) => !held.includes(id))
        .map(({ key }) => key)
        .sort(),
    );
    await call('configure', { model: 'default' });
    expect((await call('open')).modelStamp).toBe(modelStamp);
  });

  test('one of the paper’s networks fits a few frames', async () => {
    const start = weightsFor(
      paperArchitectureSchema.parse({ name: 'vgg11', depth: false }),
      initialising(new Map(), new Random(1)),
    );
    const backbone = new Map(
      [...start]
        .filter(([name]) => name.startsWith('rgb_sout'))
        .map(([name, tensor]) => [name.replace('rgb_sout.vgg', 'features'), tensor]),
    );
    const files = writeFiles({ 'backbone.safetensors': encodeSafetensors({ metadata: {}, weights: backbone }) });
    const [folder, out, maps] = [await makeDataset(3, { masks: true }), join(files, 'vgg.safetensors'), scratch()];
    const {
      frames: [held],
    } = await bianetJson(
      'train',
      folder,
      '--arch',
      'vgg11',
      '--backbone',
      join(files, 'backbone.safetensors'),
      '--batch',
      '1',
      '--steps',
      '50',
      '--out',
      out,
    );
    await bianetJson('predict', folder, '--model', out, '--out', maps);
    const { frames } = await bianetJson('eval', '--pred', maps, '--gt', join(folder, 'GT'));
    for (const { id, iou } of frames) if (id !== held.id) expect(iou).toBeGreaterThan(0.7);
  });
});
