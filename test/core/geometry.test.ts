import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findComponents } from '../../core/components';
import { distanceTo } from '../../core/distance';
import { fillHoles, grow, removeSpecks, shrink } from '../../core/editing/morphology';
import { nextClick } from '../../core/marks';
import { outlines } from '../../core/outline';
import { area, emptyMask, maskWhere } from '../../core/raster';
import { boxBlur } from '../../core/resample';
import { columnRuns } from '../../core/rle';
import { capsule, forEachPixel, polygon } from '../../core/shapes';
import { anyMask } from '../support/files';

const squaredGap = ({ width }, a, b) =>
  ((a % width) - (b % width)) ** 2 + (Math.floor(a / width) - Math.floor(b / width)) ** 2;
const nearestSquared = (mask, i, value) =>
  Math.min(...[...mask.data.keys()].filter((j) => mask.data[j] === value).map((j) => squaredGap(mask, i, j)));

test('distances equal those found by trying every pixel', () => {
  fc.assert(
    fc.property(anyMask(), (mask) => {
      const { squared, nearest } = distanceTo(mask, 1);
      expect([...squared]).toEqual([...mask.data.keys()].map((i) => nearestSquared(mask, i, 1)));
      if (area(mask)) expect([...nearest].map((j, i) => squaredGap(mask, i, j))).toEqual([...squared]);
    }),
  );
});

test('growing and shrinking move the outline by the radius', () => {
  fc.assert(
    fc.property(anyMask(), fc.integer({ min: 1, max: 3 }), (mask, radius) => {
      expect(grow(mask, radius)).toEqual(maskWhere(mask, (i) => nearestSquared(mask, i, 1) <= radius ** 2));
      expect(shrink(mask, radius)).toEqual(maskWhere(mask, (i) => nearestSquared(mask, i, 0) > radius ** 2));
    }),
  );
});

test('a box blur is the mean of its window', () => {
  fc.assert(
    fc.property(anyMask(), fc.nat(14), (mask, radius) => {
      boxBlur(mask, radius).data.forEach((mean, i) => {
        const window = mask.data.filter(
          (_, j) =>
            Math.abs((i % mask.width) - (j % mask.width)) <= radius &&
            Math.abs(Math.floor(i / mask.width) - Math.floor(j / mask.width)) <= radius,
        );
        expect(mean).toBeCloseTo(area({ data: window }) / window.length, 5);
      });
    }),
    { numRuns: 30 },
  );
});

test('run lengths give the mask back', () => {
  fc.assert(
    fc.property(anyMask(), (mask) => {
      const byColumn = columnRuns(mask).flatMap((run, i) => Array(run).fill(i % 2));
      expect(
        maskWhere(mask, (i) => byColumn[(i % mask.width) * mask.height + Math.floor(i / mask.width)] === 1),
      ).toEqual(mask);
    }),
  );
});

test('filling the outlines gives the mask without its holes', () => {
  fc.assert(
    fc.property(anyMask(), (mask) => {
      const solid = fillHoles(mask);
      const drawn = emptyMask(mask);
      for (const corners of outlines(solid))
        forEachPixel(polygon(mask, corners), mask.width, (i) => (drawn.data[i] = 1));
      expect(drawn).toEqual(solid);
      expect(outlines(solid)).toHaveLength(findComponents(solid).areas.length - 1);
    }),
    { numRuns: 300 },
  );
});

test('the smallest brush paints exactly the pixel under it', () => {
  fc.assert(
    fc.property(
      fc.double({ min: 0, max: 9.99, noNaN: true }),
      fc.double({ min: 0, max: 9.99, noNaN: true }),
      (x, y) => {
        const painted = [];
        forEachPixel(capsule({ width: 10, height: 10 }, { x, y }, { x, y }, 0.5), 10, (i) => painted.push(i));
        expect(painted).toEqual([Math.floor(y) * 10 + Math.floor(x)]);
      },
    ),
  );
});

test('specks go and the object stays', () => {
  const object = maskWhere({ width: 40, height: 40 }, (i) => i < 800);
  expect(removeSpecks(maskWhere(object, (i) => i < 800 || i === 1500))).toEqual(object);
});

test('the simulated click goes to the middle of the largest error', () => {
  const size = { width: 30, height: 11 };
  const click = nextClick(
    maskWhere(size, (i) => i % 30 >= 27),
    maskWhere(size, (i) => i % 30 < 11),
  );
  expect(click).toMatchObject({ adds: true, points: [{ x: 5.5, y: 5.5 }] });
});
