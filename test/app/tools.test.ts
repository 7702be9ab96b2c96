import { describe, expect, test } from 'vitest';
import { findComponents } from '../../core/components';
import { grow, invert } from '../../core/editing/morphology';
import { deepestPoint } from '../../core/marks';
import { area, intersectionOverUnion, maskWhere } from '../../core/raster';
import { encodePng } from '../../main/codecs/encode';
import { SIZE, useBrowser } from '../support/app';
import { hasChromium } from '../support/chromium';
import { differingPixels, makeDataset, scene, writeFiles } from '../support/files';
import { serve } from '../support/processes';

const where = (test) => maskWhere(SIZE, (i) => test((i % SIZE.width) + 0.5, Math.floor(i / SIZE.width) + 0.5));
const rectangle = (left, top, right, bottom) => where((x, y) => x > left && x < right && y > top && y < bottom);
const either = (a, b) => maskWhere(a, (i) => a.data[i] || b.data[i]);
const cornersOf = (left, top, right, bottom) => [
  [left, top],
  [right, top],
  [right, bottom],
  [left, bottom],
];
const LEFT = rectangle(40, 80, 120, 160);
const RIGHT = rectangle(200, 80, 280, 160);

/** Two equally near blocks before a slanted floor. The left has a hole in its depth. */
async function blocks() {
  const [both, hole] = [either(LEFT, RIGHT), rectangle(70, 110, 76, 116)];
  const colour = await encodePng({
    ...SIZE,
    data: Uint8Array.from([...both.data].flatMap((value) => (value ? [200, 60, 40] : [150, 150, 150]))),
  });
  const depth = await encodePng({
    ...SIZE,
    data: Uint16Array.from(both.data, (value, i) =>
      hole.data[i] ? 0 : value ? 800 : 1e6 / (400 + Math.floor(i / SIZE.width)),
    ),
  });
  return writeFiles({ 'rgb/f0.png': colour, 'depth/f0.png': depth, 'rgb/f1.png': colour, 'depth/f1.png': depth });
}

describe.skipIf(!hasChromium)('tools', () => {
  const open = useBrowser();
  async function start(folder, clear = true) {
    const app = await open((await serve(folder ?? (await blocks()))).url);
    await app.showing('f0');
    if (clear) await app.press('Delete');
    const shows = async (mask) => expect(differingPixels(await app.maskOnScreen(), mask)).toBe(0);
    /** Checks the result of `act`, and that it is exactly one undo step. */
    const step = async (act, mask) => {
      const before = await app.maskOnScreen();
      await act();
      await shows(mask);
      await app.press('ControlOrMeta+z');
      await shows(before);
      await app.press('ControlOrMeta+Shift+z');
      await shows(mask);
    };
    return { ...app, shows, step };
  }
  const EMPTY = where(() => false);

  test('brush, eraser, swap, Escape and pen pressure', async () => {
    const app = await start();
    const disc = (radius) => where((x, y) => Math.hypot(x - 160, y - 40) <= radius);
    await app.press('b');
    await app.step(() => app.drag([[160, 40]]), disc(12));
    await app.hold([
      [30, 30],
      [90, 200],
    ]);
    await app.press('Escape');
    await app.page.mouse.up();
    await app.shows(disc(12));
    await app.press('e');
    await app.step(() => app.drag([[160, 40]]), EMPTY);
    await app.press('x');
    await app.press(']');
    await app.step(() => app.drag([[160, 40]]), disc(14));

    await app.press('Delete');
    const [x, y] = await app.toPage([160, 40]);
    const devTools = await app.page.context().newCDPSession(app.page);
    for (const type of ['mousePressed', 'mouseReleased'])
      await devTools.send('Input.dispatchMouseEvent', {
        type,
        x,
        y,
        button: 'left',
        buttons: Number(type === 'mousePressed'),
        clickCount: 1,
        pointerType: 'pen',
        force: 0.5,
      });
    await app.settle();
    await app.shows(disc(7));
  });

  test('the brush stops at edges', async () => {
    const app = await start();
    await app.press('b');
    await app.press('s');
    await app.step(
      () => app.drag([[44, 84]]),
      where((x, y) => Math.hypot(x - 44, y - 84) <= 12 && x > 40 && y > 80),
    );
  });

  test('polygon, lasso and fill, adding and removing', async () => {
    const app = await start();
    const [outer, inner] = [rectangle(20, 20, 140, 120), rectangle(50, 50, 90, 90)];
    const ring = maskWhere(SIZE, (i) => outer.data[i] > inner.data[i]);
    await app.press('p');
    await app.step(async () => {
      for (const corner of cornersOf(20, 20, 140, 120)) await app.drag([corner]);
      await app.press('Enter');
    }, outer);
    await app.press('l');
    await app.step(() => app.drag(cornersOf(50, 50, 90, 90), 'right'), ring);
    await app.step(() => app.press('h'), outer);
    await app.press('ControlOrMeta+z');
    await app.press('g');
    await app.step(() => app.drag([[70, 70]]), outer);
    await app.step(() => app.drag([[30, 30]], 'right'), EMPTY);
  });

  test('wand, depth range and plane removal, with a hole in the depth', async () => {
    const app = await start();
    await app.press('w');
    await app.step(() => app.drag([[50, 90]]), LEFT);
    await app.hold([
      [160, 120],
      [165, 120],
    ]);
    const narrow = area(await app.maskOnScreen());
    await app.page.mouse.move(...(await app.toPage([230, 120])));
    await expect.poll(async () => area(await app.maskOnScreen())).toBeGreaterThan(narrow + 5000);
    await app.press('Escape');
    await app.page.mouse.up();
    await app.shows(LEFT);

    await app.press('r');
    await app.step(() => app.drag([[210, 90]]), either(LEFT, RIGHT));
    await app.press('Delete');
    const { x, y, width } = await app.page.getByRole('img', { name: 'Depth histogram' }).boundingBox();
    await app.step(
      async () => {
        await app.page.mouse.move(x + 0.7 * width, y + 20);
        await app.page.mouse.down();
        await app.page.mouse.move(x + width + 5, y + 20);
        await app.page.mouse.up();
        await app.settle();
      },
      either(LEFT, RIGHT),
    );

    await app.press('l');
    await app.drag(cornersOf(20, 60, 300, 180));
    await app.step(() => app.press('Shift+P'), either(LEFT, RIGHT));
  });

  test('grow, shrink, smooth, remove specks and invert', async () => {
    const app = await start();
    await app.press('w');
    await app.drag([[50, 90]]);
    await app.step(() => app.press('.'), grow(LEFT, 1));
    await app.step(() => app.press(','), LEFT);
    await app.press('l');
    await app.drag(cornersOf(10, 10, 14, 14));
    await app.step(() => app.press('k'), LEFT);
    await app.step(() => app.press('i'), invert(LEFT));
    await app.press('i');
    await app.press('Shift+S');
    const { data } = await app.maskOnScreen();
    expect([data[80 * 320 + 40], data[80 * 320 + 80], data[79 * 320 + 80]]).toEqual([0, 1, 0]);
  });

  test('a smart click, scribble or box takes one object, and spares brushwork', async () => {
    const app = await start();
    const overlap = async (mask) => intersectionOverUnion(await app.maskOnScreen(), mask);
    await app.drag([[90, 130]]);
    expect(await overlap(LEFT)).toBeGreaterThan(0.9);
    await app.drag([
      [220, 100],
      [240, 120],
      [260, 140],
    ]);
    expect(await overlap(either(LEFT, RIGHT))).toBeGreaterThan(0.9);
    await app.press('b');
    await app.drag([[260, 100]]);
    await app.press('q');
    await app.drag([[215, 145]], 'right');
    const after = await app.maskOnScreen();
    expect([
      after.data[100 * 320 + 260],
      after.data[145 * 320 + 215],
      after.data[120 * 320 + 240],
      after.data[130 * 320 + 90],
    ]).toEqual([1, 0, 1, 1]);

    await app.press('m');
    await app.press('Delete');
    await app.page.keyboard.down('Shift');
    await app.drag([
      [190, 70],
      [290, 170],
    ]);
    await app.page.keyboard.up('Shift');
    expect(await overlap(RIGHT)).toBeGreaterThan(0.9);
  });

  test('zoomed in, a click changes only what is in sight', async () => {
    const app = await start();
    await app.page.mouse.move(...(await app.toPage([80, 120])));
    for (let notch = 0; notch < 4; notch++) await app.page.mouse.wheel(0, -100);
    await expect.poll(async () => parseInt(await app.page.locator('[data-zoom]').textContent())).toBeGreaterThan(600);
    await app.page.mouse.down();
    await app.page.mouse.up();
    await app.press('f');
    expect(intersectionOverUnion(await app.maskOnScreen(), LEFT)).toBeGreaterThan(0.9);
  });

  test('the previous frame’s mask is carried over', async () => {
    const app = await start();
    await app.press('l');
    await app.drag(cornersOf(204, 84, 284, 164));
    await app.press('d');
    await app.showing('f1');
    await app.press('c');
    expect(intersectionOverUnion(await app.maskOnScreen(), RIGHT)).toBeGreaterThan(0.85);
  });

  test('the threshold widens and narrows the auto-mask, and the cursor reads depth', async () => {
    const app = await start(await makeDataset(1, { size: SIZE }), false);
    const middle = area(await app.maskOnScreen());
    const { x, y } = await app.page.getByRole('slider', { name: 'Threshold' }).boundingBox();
    await app.page.mouse.click(x - 45, y + 6);
    await app.settle();
    expect(area(await app.maskOnScreen())).toBeGreaterThan(middle);
    await app.press('ControlOrMeta+z');
    expect(area(await app.maskOnScreen())).toBe(middle);

    const { mask, millimetres } = scene(1, SIZE);
    const point = deepestPoint(mask);
    await app.page.mouse.move(...(await app.toPage([point.x, point.y])));
    const metres = millimetres.data[Math.floor(point.y) * 320 + Math.floor(point.x)] / 1000;
    await expect.poll(() => app.page.locator('[data-readout]').textContent()).toContain(`${metres.toFixed(3)} m`);
  });

  test('a loop in the 3D view removes its points and no others', async () => {
    const app = await start();
    await app.press('r');
    await app.drag([[50, 90]]);
    await app.press('5');
    const { x, y, width, height } = await app.page.getByRole('img', { name: 'Point cloud' }).boundingBox();
    await app.page.waitForFunction(() => document.querySelector('canvas[role=img]').width !== 300);
    await app.page.keyboard.down('Shift');
    await app.page.mouse.move(x + 2, y + 2);
    await app.page.mouse.down();
    for (const corner of cornersOf(x + 2, y + 2, x + width * 0.48, y + height - 2))
      await app.page.mouse.move(...corner);
    await app.page.mouse.up();
    await app.page.keyboard.up('Shift');
    await app.press('1');
    const left = await app.maskOnScreen();
    expect(area(maskWhere(SIZE, (i) => left.data[i] && RIGHT.data[i]))).toBe(area(RIGHT));
    // What stays of the left block is its hole, which has no place in space.
    expect(findComponents(left).areas.slice(1).sort()).toEqual([36, area(RIGHT)]);
  });
});
