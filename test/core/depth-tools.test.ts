import { expect, test } from 'vitest';
import { fitDepthScale, toNearness } from '../../core/depth';
import { depthRange, depthWand, supportPlane } from '../../core/editing/depth-selection';
import { area, emptyMask, intersectionOverUnion, maskWhere, threshold } from '../../core/raster';
import { upsample } from '../../core/upsample';
import { scene } from '../support/files';

const SIZE = { width: 40, height: 20 };
const field = (valueAt) => ({
  ...SIZE,
  data: Float32Array.from({ length: 800 }, (_, i) => valueAt(i % 40, Math.floor(i / 40))),
});
const inBlock = (x, y, left) => x >= left && x < left + 10 && y >= 5 && y < 15;
// Two blocks equally near, the left with a hole in its depth.
const blocks = field((x, y) => (x === 8 && y === 8 ? NaN : inBlock(x, y, 5) || inBlock(x, y, 25) ? 0.8 : 0.2));

test('stray values do not stretch the range, and holes stay holes', () => {
  const depth = field((x, y) => (y > 0 ? 1000 + 10 * x : x === 0 ? 60_000 : NaN));
  const nearness = toNearness(depth, fitDepthScale(depth, 'near-is-small', true)).data;
  expect([nearness[40], nearness[79], nearness[1]]).toEqual([1, 0, NaN]);
});

test('the wand takes one surface with its holes, and the range takes both', () => {
  expect(area(depthWand(blocks, { x: 6, y: 6 }, 0.1))).toBe(100);
  expect(area(depthWand(blocks, { x: 8, y: 8 }, 0.1))).toBe(1);
  expect(area(depthRange(blocks, 0.7, 0.9))).toBe(200);
});

test.each([1, 2, 3, 4])('the table of scene %i is found, and the objects on it are not part of it', (seed) => {
  const { metres, mask } = scene(seed);
  const plane = supportPlane(
    { values: metres, scale: fitDepthScale(metres, 'near-is-small', true), eightBit: false },
    emptyMask(mask),
  );
  expect(area(maskWhere(mask, (i) => mask.data[i] && plane.data[i])) / area(mask)).toBeLessThan(0.12);
  expect(area(plane) / (mask.data.length - area(mask))).toBeGreaterThan(0.6);
});

test('an enlarged edge follows the image, not the coarse grid', () => {
  const size = { width: 160, height: 160 };
  const truth = maskWhere(size, (i) => i % 160 >= 77);
  const colour = {
    ...size,
    data: Uint8Array.from({ length: 3 * 160 * 160 }, (_, i) => 200 * truth.data[Math.floor(i / 3)]),
  };
  const logits = { width: 20, height: 20, data: Float32Array.from({ length: 400 }, (_, i) => (i % 20 >= 10 ? 4 : -4)) };
  expect(intersectionOverUnion(threshold(upsample(logits, { colour })), truth)).toBe(1);
});
