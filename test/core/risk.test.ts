import { expect, test } from 'vitest';
import { assess } from '../../core/risk';

const field = (valueAt) => ({
  width: 80,
  height: 80,
  data: Float32Array.from({ length: 6400 }, (_, i) => valueAt(i % 80, Math.floor(i / 80))),
});
const inBlock = (left) => (x, y) => x >= left && x < left + 20 && y >= 30 && y < 60;
const [onTarget, onRival] = [inBlock(10), inBlock(50)];
const logits = (test, strength) => field((x, y) => (test(x, y) ? strength : -10));
const heads = (strength, depthSees) => ({
  s1: logits(onTarget, strength),
  colour: logits(onTarget, strength),
  depth: logits(depthSees, 5),
});

test('a confident mask that depth agrees with has little risk and no reason', () => {
  const { risk, reasons } = assess(
    heads(10, onTarget),
    field((x, y) => (onTarget(x, y) ? 0.9 : 0.1)),
  );
  expect([risk < 0.02, reasons]).toEqual([true, []]);
});

test.each([
  ['nearest-not-target', heads(1, onRival), (x, y) => (onRival(x, y) ? 0.9 : onTarget(x, y) ? 0.4 : 0.1)],
  ['coarse-depth', heads(1, () => false), () => 0.5],
  ['missing-depth', heads(10, onTarget), (x, y) => (onTarget(x, y) ? NaN : 0.5)],
  ['nothing-found', heads(-3, onTarget), () => 0.5],
])('%s is the first reason where it applies', (reason, given, nearness) => {
  expect(assess(given, field(nearness)).reasons[0]).toBe(reason);
});
