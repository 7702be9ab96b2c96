import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { measure } from '../../core/metrics/scores';
import { Random } from '../../core/random';
import { maskWhere } from '../../core/raster';
import { boxBlur } from '../../core/resample';
import { encodeMask, encodePng } from '../../main/codecs/encode';
import { SHARED, hasShared, python, pythonHas, scene, writeFiles } from '../support/files';
import { bianet, bianetJson } from '../support/processes';

const REFERENCE = `
import json, sys, warnings, numpy as np, py_sod_metrics as m
from pathlib import Path
from PIL import Image
warnings.simplefilter('ignore')
scores = {}
for path in Path(sys.argv[1], 'gt').iterdir():
    result = {}
    for metric in m.Smeasure(), m.Fmeasure(), m.Emeasure(), m.WeightedFmeasure(), m.MAE():
        metric.step(np.array(Image.open(Path(sys.argv[1], 'pred', path.name))), np.array(Image.open(path)))
        result |= metric.get_results()
    f, e = result['fm'], result['em']
    scores[path.stem] = dict(sMeasure=result['sm'], maxF=f['curve'].max(), meanF=f['curve'].mean(), adaptiveF=f['adp'],
        maxE=e['curve'].max(), meanE=e['curve'].mean(), adaptiveE=e['adp'], weightedF=result['wfm'], mae=result['mae'])
print(json.dumps(scores))`;

test.skipIf(!pythonHas('py_sod_metrics'))(
  'every frame’s scores match PySODMetrics, on empty, full and one-pixel masks too',
  async () => {
    const size = { width: 160, height: 120 };
    const random = new Random(1);
    const object = scene(2).mask;
    const truths = {
      empty: () => false,
      full: () => true,
      pixel: (i) => i === 5000,
      halfway: (i) => i === 5002 || i === 5003,
      object: (i) => object.data[i] === 1,
      specks: () => random.chance(0.05),
    };
    const blurred = boxBlur(scene(3).mask, 6).data;
    const predictions = {
      black: () => 0,
      white: () => 255,
      grey: () => 128,
      noise: () => random.below(256),
      faint: (i) => 30 + 90 * blurred[i],
      exact: (i) => 255 * object.data[i],
    };
    const files = {};
    for (const [truth, isObject] of Object.entries(truths)) {
      for (const [prediction, level] of Object.entries(predictions)) {
        files[`gt/${truth}-${prediction}.png`] = await encodeMask(maskWhere(size, isObject));
        files[`pred/${truth}-${prediction}.png`] = await encodePng({
          ...size,
          data: Uint8Array.from(object.data, (_, i) => level(i)),
        });
      }
    }
    const folder = writeFiles(files);
    const reference = python(REFERENCE, folder);
    const { frames } = await bianetJson('eval', '--pred', join(folder, 'pred'), '--gt', join(folder, 'gt'));
    expect(frames).toHaveLength(36);
    for (const frame of frames)
      for (const [metric, value] of Object.entries(reference[frame.id]))
        expect.soft(frame[metric], `${metric} of ${frame.id}`).toBeCloseTo(value, 4);
  },
);

test.skipIf(!hasShared)('the dataset’s scores match the published ones', async () => {
  const folder = join(SHARED, 'data', 'metrics');
  const scores = await bianetJson('eval', '--pred', join(folder, 'pred'), '--gt', join(folder, 'gt'));
  for (const [metric, value] of Object.entries(JSON.parse(readFileSync(join(folder, 'expected.json'), 'utf8'))))
    expect(Math.abs(scores[metric] - value), metric).toBeLessThan(1e-4);
});

test('IoU and boundary IoU of two squares side by side', () => {
  const square = (left) =>
    maskWhere({ width: 80, height: 60 }, (i) => i % 80 >= left && i % 80 < left + 20 && i >= 800 && i < 2400);
  const { scores } = measure({ ...square(11), data: square(11).data.map((value) => value * 255) }, square(10));
  expect(scores.iou).toBeCloseTo(19 / 21);
  // The rims are 2 pixels deep and hold 144 each. They share 4 rows of 19 and 2 columns of 16.
  expect(scores.boundaryIou).toBeCloseTo(108 / 180);
});

test('a missing prediction is named, and names in the CSV stay text', async () => {
  const png = await encodeMask(scene(1).mask);
  const folder = writeFiles({ 'gt/=1+1.png': png, 'gt/lost.png': png, 'pred/=1+1.png': png });
  const { stdout, stderr } = await bianet([
    'eval',
    '--pred',
    join(folder, 'pred'),
    '--gt',
    join(folder, 'gt'),
    '--csv',
    join(folder, 'scores.csv'),
    '--json',
  ]);
  expect(JSON.parse(stdout)).toMatchObject({ count: 1, missing: ['lost'], iou: 1 });
  expect(stderr).toContain('lost');
  expect(readFileSync(join(folder, 'scores.csv'), 'utf8')).toContain(",'=1+1,");
});
