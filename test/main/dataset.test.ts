import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { fitDepthScale, toNearness } from '../../core/depth';
import { depthBytes } from '../../core/frame';
import { maskWhere } from '../../core/raster';
import { encodeJpeg, encodeMask, encodePng } from '../../main/codecs/encode';
import { audit } from '../../main/dataset/audit';
import { scanDataset, sourceOf } from '../../main/dataset/dataset';
import { loadFrame } from '../../main/dataset/load';
import { exportDataset } from '../../main/export/export';
import { exportOptionsSchema } from '../../main/export/options';
import { openFrames } from '../../main/workspace/labels';
import { npy } from '../support/encoders';
import {
  SHARED,
  differingPixels,
  hasShared,
  makeDataset,
  readGrey,
  readMask,
  scene,
  scratch,
  snapshot,
  writeFiles,
} from '../support/files';
import { bianet, bianetJson } from '../support/processes';

const scanNames = (paths, settings) =>
  scanDataset(writeFiles(Object.fromEntries(paths.map((path) => [path, '']))), settings);
const triples = ({ frames }) => frames.map(({ colour, depth, masks }) => [colour, depth, masks[0]]);
const meanWhere = ({ data }, mask, value) => {
  const values = [...data].filter((_, i) => mask.data[i] === value);
  return values.reduce((sum, level) => sum + level, 0) / values.length;
};

const LAYOUTS = {
  'role folders': (n) => [`RGB/${n}.jpg`, `depth/${n}.png`, `GT/${n}.png`],
  'other names and cases': (n) => [`JPEGImages/${n}.JPG`, `Disparity/${n}.tiff`, `SegmentationClass/${n}.png`],
  'splits outside': (n) => [`train/images/${n}.jpg`, `train/depths/${n}.npy`, `train/labels/${n}.png`],
  'splits inside': (n) => [`images/val/${n}.jpg`, `depth/val/${n}.png`, `annotations/val/${n}.png`],
  'prefixed folders': (n) => [`NJU2K_RGB/${n}.jpg`, `NJU2K_depth/${n}.bmp`, `NJU2K_GT/${n}.png`],
  'suffixes in role folders': (n) => [`RGB/${n}_left.jpg`, `depth/${n}_left_Depth.png`, `GT/${n}_gt.png`],
  'flat suffixes': (n) => [`${n}.jpg`, `${n}_depth.png`, `${n}_mask.png`],
  'flat prefixes': (n) => [`rgb_${n}.jpg`, `sync_depth_${n}.png`, `label_${n}.png`],
  'flat in a folder called images': (n) => [`images/${n}.jpg`, `images/${n}-depth.png`, `images/${n}-gt.png`],
  'a folder for each frame': (n) => [`${n}/color.png`, `${n}/depth.png`, `${n}/mask.png`],
  'ScanNet sensor dump': (n) => [
    `scene0/frame-${n}.color.jpg`,
    `scene0/frame-${n}.depth.pgm`,
    `scene0/frame-${n}.label.png`,
  ],
  'RealSense topics': (n) => [`color/${n}.png`, `aligned_depth_to_color/${n}.png`, `masks/${n}.png`],
  'other padding': (n) => [`rgb/${n}.png`, `depth/000${n}.png`, `mask/0${n}.png`],
  Cornell: (n) => [`pcd${n}r.png`, `pcd${n}d.tiff`, `pcd${n}m.png`],
  'a parent folder with a role in its name': (n) => [
    `depth_study/rgb/${n}.jpg`,
    `depth_study/depth/${n}.png`,
    `depth_study/gt/${n}.png`,
  ],
  'photographs of masks': (n) => [`RGB/mask_${n}.jpg`, `depth/mask_${n}.png`, `GT/mask_${n}.png`],
};

describe('pairing', () => {
  test.each(Object.keys(LAYOUTS))('%s: with any files missing, no pair shifts and each orphan is named', (layout) =>
    fc.assert(
      fc.asyncProperty(
        fc.uniqueArray(fc.tuple(fc.integer({ min: 2, max: 999 }), fc.integer({ min: 1, max: 7 })), {
          selector: ([n]) => n,
          maxLength: 8,
        }),
        async (drawn) => {
          const frames = [[1, 7], ...drawn]
            .sort((a, b) => a[0] - b[0])
            .map(([n, present]) => LAYOUTS[layout](n).map((path, role) => (present & (1 << role) ? path : undefined)));
          const dataset = await scanNames(frames.flat().filter(Boolean));
          expect(triples(dataset)).toEqual(frames.filter(([colour]) => colour));
          const orphans = frames.flatMap((files) => (files[0] ? [] : files.filter(Boolean)));
          expect(dataset.problems.map(({ path }) => path)).toEqual(
            expect.arrayContaining(orphans.map((path) => join(dataset.root, path))),
          );
        },
      ),
      { numRuns: 15 },
    ),
  );

  test('timestamps pair one to one, the nearest within 0.02 s', async () => {
    const dataset = await scanNames([
      'rgb/1400000000.100000.png',
      'rgb/1400000000.110000.png',
      'rgb/1400000000.300000.png',
      'depth/1400000000.108000.png',
      'depth/1400000000.330000.png',
    ]);
    expect(dataset.frames.map(({ depth }) => depth)).toEqual([undefined, 'depth/1400000000.108000.png', undefined]);
  });

  test('a RealSense Viewer export uses the raw depth, not its picture', async () => {
    const { colour, millimetres } = scene(1);
    const folder = writeFiles({
      'a_Color_1612345678901.12345678901234.png': await encodePng(colour),
      'a_Depth_1612345678905.45678901234567.png': await encodePng(colour),
      'a_Depth_1612345678905.45678901234567.raw': Buffer.from(millimetres.data.buffer),
    });
    const dataset = await scanDataset(folder);
    expect(dataset.problems).toEqual([]);
    expect(differingPixels((await loadFrame(sourceOf(dataset, dataset.frames[0]))).depth.values, millimetres)).toBe(0);
  });

  test('ids are distinct even on a disk that ignores case', async () => {
    const { frames } = await scanNames(['a/rgb/x.jpg', 'b/rgb/X.jpg', 'b/rgb/a_x.jpg', 'b/rgb/y.jpg']);
    expect(new Set(frames.map(({ id }) => id.toLowerCase())).size).toBe(4);
    expect(frames.at(-1).id).toBe('y');
  });

  test('duplicates and folders of unknown purpose are named, and junk is not', async () => {
    const dataset = await scanNames([
      'RGB/a.jpg',
      'RGB/._a.jpg',
      '__MACOSX/RGB/a.jpg',
      'depth/a.png',
      'depth/a.npy',
      'out/a.png',
    ]);
    expect(triples(dataset)).toEqual([['RGB/a.jpg', 'depth/a.npy', undefined]]);
    expect(dataset.problems.map(({ path }) => path)).toEqual(
      ['depth/a.png', 'out'].map((path) => join(dataset.root, path)),
    );
  });

  test('folders picked by hand overrule the names', async () => {
    const dataset = await scanNames(['bilder/s/1.jpg', 'tiefe/s/1.png', 'masken/s/1.png'], {
      depth: {},
      layout: { colour: 'bilder', depth: 'tiefe', mask: 'masken' },
    });
    expect(triples(dataset)).toEqual([['bilder/s/1.jpg', 'tiefe/s/1.png', 'masken/s/1.png']]);
  });

  test('a link that loops is named and not followed', async () => {
    const folder = await makeDataset(1);
    symlinkSync(folder, join(folder, 'RGB', 'again'));
    const { frames, problems } = await scanDataset(folder);
    expect(frames).toHaveLength(1);
    expect(problems).toEqual([{ path: join(folder, 'RGB', 'again'), message: expect.stringContaining('links back') }]);
  });
});

describe('polarity', () => {
  const stretched = ({ metres }, top, flip) =>
    toNearness(metres, fitDepthScale(metres, 'near-is-small', true)).data.map((near) =>
      Math.round(top * (flip ? 1 - near : near)),
    );
  const FORMS = {
    millimetres: (frame) => encodePng(frame.millimetres),
    'metres as floats': (frame) => npy(frame.metres, 'f4'),
    'disparity as floats': (frame) =>
      npy({ ...frame.metres, data: frame.metres.data.map((metres) => 40 / metres) }, 'f4'),
    '8-bit, near is bright': (frame) =>
      encodePng({ ...frame.mask, data: Uint8Array.from(stretched(frame, 255, false)) }),
    '8-bit, near is dark': (frame) => encodePng({ ...frame.mask, data: Uint8Array.from(stretched(frame, 255, true)) }),
    '16-bit stretched, near is bright': (frame) =>
      encodePng({ ...frame.mask, data: Uint16Array.from(stretched(frame, 65_534, false)) }),
  };
  test.each(Object.keys(FORMS))('%s', async (form) => {
    const files = {};
    for (const seed of [1, 2, 3])
      Object.assign(files, {
        [`rgb/${seed}.jpg`]: await encodeJpeg(scene(seed).colour),
        [`depth/${seed}.png`]: await FORMS[form](scene(seed)),
      });
    const dataset = await scanDataset(writeFiles(files));
    const bytes = depthBytes((await loadFrame(sourceOf(dataset, dataset.frames[0]))).depth);
    const lower = maskWhere(bytes, (i) => i >= bytes.data.length / 2);
    expect(meanWhere(bytes, lower, 1)).toBeGreaterThan(meanWhere(bytes, lower, 0) + 40);
  });
});

test('scan names damaged and misshapen files, lists the rest, and creates nothing', async () => {
  const folder = await makeDataset(4, { masks: true });
  writeFiles(
    {
      'RGB/f0.jpg': readFileSync(join(folder, 'RGB/f0.jpg')).subarray(0, 900),
      'depth/f1.png': 'nonsense',
      'GT/f2.png': await encodeMask(scene(1, { width: 50, height: 90 }).mask),
    },
    folder,
  );
  const before = snapshot(folder);
  const { frames, problems } = await bianetJson('scan', folder);
  expect(frames.map(({ id, depth, mask }) => [id, depth !== null, mask !== null])).toEqual([
    ['f1', false, true],
    ['f2', true, false],
    ['f3', true, true],
  ]);
  expect(problems.map(({ path }) => path).sort()).toEqual(
    ['GT/f2.png', 'RGB/f0.jpg', 'depth/f1.png'].map((path) => join(folder, path)),
  );
  expect(snapshot(folder)).toEqual(before);
});

test('the quick check of a large dataset finds cut files too', async () => {
  const png = await encodePng(scene(1, { width: 8, height: 6 }).colour);
  const folder = writeFiles(
    Object.fromEntries(Array.from({ length: 520 }, (_, i) => [`rgb/${i}.png`, i === 77 ? png.subarray(0, 60) : png])),
  );
  expect([...(await audit(await scanDataset(folder))).unusable]).toEqual([join(folder, 'rgb/77.png')]);
});

test('a folder without images says what was looked for', async () => {
  expect(await bianet(['scan', scratch(), '--json'])).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringMatching(/^bianet: No frames.*JPEG.*\n$/),
  });
});

describe.skipIf(!hasShared)('shared files', () => {
  const cases = hasShared ? readdirSync(join(SHARED, 'folders')).filter((name) => !name.endsWith('.md')) : [];
  test.each(cases)('%s', async (name) => {
    const labelling = await openFrames(join(SHARED, 'folders', name));
    const frames = labelling.dataset.frames.filter(({ id }) => id !== 'f1b');
    expect(frames).toHaveLength(3);
    const out = scratch();
    if (frames[0].masks.length)
      expect((await exportDataset(labelling, exportOptionsSchema.parse({ out }))).count).toBe(3);
    else expect(['depth-missing', 'layout-tum-timestamps', 'layout-flat-prefix']).toContain(name);
    for (const [i, frame] of frames.entries()) {
      const truth = await readMask(join(SHARED, 'folders/clean/GT', `f${i}.png`));
      const { depth } = await loadFrame(sourceOf(labelling.dataset, frame));
      expect(depth === undefined).toBe(name === 'depth-missing');
      const bytes = frame.masks.length
        ? await readGrey(join(out, 'depth', `${frame.id}.png`))
        : depth && depthBytes(depth);
      if (bytes) expect(meanWhere(bytes, truth, 1)).toBeGreaterThan(meanWhere(bytes, truth, 0) + 100);
      if (!frame.masks.length) continue;
      expect(differingPixels(await readMask(join(out, 'GT', `${frame.id}.png`)), truth)).toBeLessThanOrEqual(
        name === 'mask-jpeg' ? 5 : 0,
      );
      const [colour, clean] = [
        await readGrey(join(out, 'RGB', `${frame.id}.jpg`)),
        await readGrey(join(SHARED, 'folders/clean/RGB', `f${i}.png`)),
      ];
      expect(
        colour.data.reduce((sum, level, at) => sum + Math.abs(level - clean.data[at]), 0) / clean.data.length,
      ).toBeLessThan(6);
    }
  });

  test.each([
    ['cornell-float-tiff', 1.2, 0],
    ['kitti-sparse', undefined, 0.88],
    ['realsense-exr', 0.6, 0.1],
    ['realsense-png16', 0.9, 0.08],
    ['tum-png16', 7.5, 0.33],
  ])('sensor pair %s', async (name, metres, missing) => {
    const dataset = await scanDataset(join(SHARED, 'data/sensors', name));
    const { values, scale, metresPerUnit } = (await loadFrame(sourceOf(dataset, dataset.frames[0]))).depth;
    const known = values.data.filter((value) => !Number.isNaN(value)).sort();
    expect(dataset.problems).toEqual([]);
    expect(scale.polarity).toBe(metres ? 'near-is-small' : 'near-is-large');
    expect(1 - known.length / values.data.length).toBeCloseTo(missing, 1);
    // Without its timestamps, nothing says that TUM counts 5,000 to the metre.
    if (metres && name !== 'tum-png16') expect(known[known.length >> 1] * metresPerUnit).toBeCloseTo(metres, 0);
  });
});
