import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MaskEditor } from '../../core/editing/editor';
import { invert } from '../../core/editing/morphology';
import { correct } from '../../core/editing/smart-mark';
import { emptyMask, maskWhere, wholeBox } from '../../core/raster';
import { capsule } from '../../core/shapes';
import { differingPixels } from '../support/files';

const SIZE = { width: 150, height: 70 };
const point = fc.record({ x: fc.integer({ min: -20, max: 170 }), y: fc.integer({ min: -20, max: 90 }) });
const stroke = fc.record({
  from: point,
  to: point,
  radius: fc.integer({ min: 0, max: 40 }),
  value: fc.nat(1),
  byHand: fc.boolean(),
  cancelled: fc.boolean(),
});
const stateOf = ({ mask, pinned, note }) =>
  `${Buffer.from(mask.data).toString('latin1')}${Buffer.from(pinned.data).toString('latin1')}${note}`;

test('any run of edits, cancels, undos and redos matches a list of whole copies', () => {
  fc.assert(
    fc.property(
      fc.array(fc.oneof(stroke, fc.constantFrom('undo', 'redo', 'invert')), { maxLength: 30, size: 'max' }),
      (steps) => {
        const editor = new MaskEditor(emptyMask(SIZE), 0);
        let [copies, position] = [[stateOf(editor)], 0];
        for (const [number, step] of steps.entries()) {
          if (step === 'undo' || step === 'redo') {
            const target = position + (step === 'undo' ? -1 : 1);
            expect(editor[step]()).toBe(target in copies);
            if (target in copies) position = target;
          } else {
            if (step === 'invert') editor.replace(invert(editor.mask));
            else editor.paint(capsule(SIZE, step.from, step.to, step.radius), step.value, step.byHand);
            if (step.cancelled) editor.cancel();
            else if (editor.commit(number + 1)) copies = [...copies.slice(0, ++position), stateOf(editor)];
          }
          expect(stateOf(editor) === copies[position]).toBe(true);
        }
      },
    ),
  );
});

test('the boxes that it announces cover every changed pixel', () => {
  fc.assert(
    fc.property(fc.array(stroke, { maxLength: 6 }), (strokes) => {
      const editor = new MaskEditor(emptyMask(SIZE), undefined);
      const screen = emptyMask(SIZE);
      editor.onChange = ({ x, y, width, height }) => {
        for (let row = y; row < y + height; row++)
          screen.data.set(
            editor.mask.data.subarray(row * SIZE.width + x, row * SIZE.width + x + width),
            row * SIZE.width + x,
          );
      };
      for (const { from, to, radius, value, cancelled } of strokes) {
        editor.paint(capsule(SIZE, from, to, radius), value);
        editor.commit();
        if (cancelled) editor.undo();
        expect(differingPixels(screen, editor.mask)).toBe(0);
      }
    }),
  );
});

test('history is capped in bytes, and keeps the newest steps', () => {
  const editor = new MaskEditor(emptyMask({ width: 256, height: 256 }), undefined, 400_000);
  for (let step = 0; step < 10; step++) {
    editor.replace(invert(editor.mask));
    editor.commit();
  }
  expect(editor.undoBytes).toBeLessThanOrEqual(400_000);
  expect([editor.undo(), editor.undo(), editor.undo(), editor.undo()]).toEqual([true, true, true, false]);
});

test('a click that the network ignores still fills the gap between itself and the mask', async () => {
  const size = { width: 320, height: 320 };
  const frame = { colour: { ...size, data: new Uint8Array(3 * 320 * 320) } };
  const isLeft = (i) => i % 320 < 100;
  const editor = new MaskEditor(maskWhere(size, isLeft), undefined);
  const unmoved = async () => ({ ...size, data: Float32Array.from(editor.mask.data, (value) => (value ? 5 : -5)) });
  const click = { points: [{ x: 112, y: 160 }], adds: true };
  editor.paint(await correct(frame, editor, click, wholeBox(size), unmoved), 1);
  expect(editor.mask.data.subarray(160 * 320, 160 * 320 + 125).every(Boolean)).toBe(true);
  expect(editor.mask.data[160 * 320 + 145]).toBe(0);
});
