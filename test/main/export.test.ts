import fc from 'fast-check';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Random } from '../../core/random';
import { area, emptyMask, maskWhere } from '../../core/raster';
import { encodeMask } from '../../main/codecs/encode';
import { holdOut } from '../../main/dataset/split';
import { exportDataset } from '../../main/export/export';
import { exportOptionsSchema } from '../../main/export/options';
import { openFrames } from '../../main/workspace/labels';
import {
  differingPixels,
  makeDataset,
  python,
  pythonHas,
  readMask,
  scene,
  scratch,
  snapshot,
  writeFiles,
} from '../support/files';
import { bianetJson } from '../support/processes';

const run = async (folder, options, progress) =>
  exportDataset(await openFrames(folder), exportOptionsSchema.parse(options), progress);

test('only accepted and imported masks are exported, and the manifest says whose they are', async () => {
  const folder = await makeDataset(6);
  const [own, drawn] = [scene(1).mask, scene(9).mask];
  writeFiles(
    { 'GT/f0.png': await encodeMask(own), 'GT/f1.png': await encodeMask(own), 'GT/f5.png': await encodeMask(own) },
    folder,
  );
  const { dataset, workspace } = await openFrames(folder);
  const save = (i, state, mask, origin, tags) =>
    workspace.save(dataset.frames[i], { base: 0, writer: 'w', state, tags, work: mask && { mask, origin } });
  await save(0, 'edited', drawn, 'edited');
  await save(1, 'accepted', emptyMask(own), 'edited', ['=HYPERLINK("x")']);
  await save(2, 'accepted', drawn, 'model');
  await save(3, 'edited', drawn, 'edited');
  await save(5, 'excluded');

  const out = scratch();
  expect(await bianetJson('export', folder, '--out', out)).toMatchObject({
    count: 3,
    notes: [expect.stringContaining('2 frames')],
  });
  expect(
    Object.keys(snapshot(out))
      .filter((path) => path.includes('/'))
      .sort(),
  ).toEqual(
    ['GT/$.png', 'RGB/$.jpg', 'depth/$.png'].flatMap((path) => ['f0', 'f1', 'f2'].map((id) => path.replace('$', id))),
  );
  expect(differingPixels(await readMask(join(out, 'GT/f0.png')), own)).toBe(0);
  expect(area(await readMask(join(out, 'GT/f1.png')))).toBe(0);
  expect(differingPixels(await readMask(join(out, 'GT/f2.png')), drawn)).toBe(0);
  expect(readFileSync(join(out, 'manifest.csv'), 'utf8')).toMatch(
    /f0,,imported.*\nf1,,edited.*"'=HYPERLINK.*\nf2,,model accepted unchanged/,
  );
});

test.skipIf(!pythonHas('pycocotools'))('pycocotools reads COCO back exactly', async () => {
  const folder = await makeDataset(4);
  const random = new Random(3);
  const { mask } = scene(1);
  const masks = [mask, maskWhere(mask, () => random.chance(0.5)), maskWhere(mask, () => true), emptyMask(mask)];
  for (const [i, each] of masks.entries()) writeFiles({ [`GT/f${i}.png`]: await encodeMask(each) }, folder);
  const { out } = await run(folder, { out: scratch(), format: 'coco' });
  const script = `
import contextlib, json, os, sys
from pycocotools.coco import COCO
with contextlib.redirect_stdout(sys.stderr): coco = COCO(sys.argv[1] + '/annotations.json')
assert all(os.path.exists(sys.argv[1] + '/' + image['file_name']) for image in coco.imgs.values())
print(json.dumps([[coco.annToMask(a).ravel().tolist() for a in coco.imgToAnns[i]] for i in sorted(coco.imgs)]))`;
  expect(python(script, out)).toEqual(masks.map((each) => (area(each) ? [[...each.data]] : [])));
});

test('YOLO gets a polygon for each island, and says that holes are lost', async () => {
  const folder = await makeDataset(1);
  const frame = maskWhere(
    scene(1).mask,
    (i) => i % 160 >= 40 && i % 160 < 80 && i >= 30 * 160 && i < 60 * 160 && i !== 45 * 160 + 60,
  );
  writeFiles({ 'GT/f0.png': await encodeMask(frame) }, folder);
  const { out, notes } = await run(folder, { out: scratch(), format: 'yolo' });
  expect(readFileSync(join(out, 'labels/f0.txt'), 'utf8').trim().split(' ').map(Number)).toEqual([
    0, 0.25, 0.25, 0.5, 0.25, 0.5, 0.5, 0.25, 0.5,
  ]);
  expect(notes[0]).toContain('filled in 1 ');
});

test('a split repeats with its seed and keeps scenes whole', () => {
  const frames = Array.from({ length: 60 }, (_, i) => ({ key: String(i), scene: `s${i % 10}` }));
  const held = [...holdOut(frames, 0.2, 7)];
  expect(held).toHaveLength(12);
  expect(new Set(held.map(({ scene }) => scene)).size).toBe(2);
  expect([...holdOut(frames, 0.2, 7)]).toEqual(held);
  expect([...holdOut(frames, 0.2, 8)]).not.toEqual(held);
});

test('a model is not scored on frames that it has learned', () => {
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 12 }), fc.integer({ min: 1, max: 7 }), (sceneLength, stride) => {
      const all = Array.from({ length: 40 }, (_, i) => ({ key: String(i), scene: `s${Math.floor(i / sceneLength)}` }));
      const learned = new Set();
      for (let count = 3; count <= all.length; count += stride) {
        const frames = all.slice(0, count);
        const held = holdOut(frames, 0.2, 1, (frame) => learned.has(frame));
        expect([held.size > 0, held.size < count]).toEqual([true, true]);
        expect([...held].filter((frame) => learned.has(frame))).toEqual([]);
        for (const frame of frames) if (!held.has(frame)) learned.add(frame);
      }
    }),
  );
});

test('a second export replaces its own files and no others', async () => {
  const folder = await makeDataset(5, { masks: true });
  const out = writeFiles({ 'notes.txt': 'mine' });
  await run(folder, { out, validation: 0.2, originalDepth: true });
  expect(Object.keys(snapshot(out)).filter((path) => path.startsWith('val/'))).toHaveLength(4);
  await run(folder, { out, format: 'masks' });
  expect(Object.keys(snapshot(out)).sort()).toEqual([
    'bianet-export.json',
    'f0.png',
    'f1.png',
    'f2.png',
    'f3.png',
    'f4.png',
    'manifest.csv',
    'notes.txt',
  ]);

  writeFileSync(join(out, 'f3.png'), 'retouched by hand');
  const before = snapshot(out);
  await expect(run(folder, { out, format: 'masks' })).rejects.toThrow('f3.png is in the way');
  expect(snapshot(out)).toEqual(before);
});

test('an interrupted export does not look complete', async () => {
  const [folder, out, controller] = [await makeDataset(8, { masks: true }), scratch(), new AbortController()];
  await expect(
    run(folder, { out }, { signal: controller.signal, onProgress: () => controller.abort() }),
  ).rejects.toThrow();
  expect(snapshot(out)).toEqual({});
});

test('an export inside the dataset is not taken for more frames, and can be opened itself', async () => {
  const folder = await makeDataset(2, { masks: true });
  const { out } = await run(folder, { out: join(folder, 'done') });
  expect(existsSync(join(out, 'GT/f1.png'))).toBe(true);
  for (const path of [folder, out])
    expect((await openFrames(path)).dataset.frames.map(({ id }) => id)).toEqual(['f0', 'f1']);
  await expect(run(out, { out })).rejects.toThrow('own files');
  await expect(run(folder, { out: join(folder, 'depth'), format: 'yolo' })).rejects.toThrow('own files');
});
