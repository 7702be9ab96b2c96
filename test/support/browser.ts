import { Viewport } from '../../renderer/canvas/viewport';

/** Works the editor as a user does, and reads back only what is on screen. The image must be fitted to its pane. */
export function driver(page, size) {
  const pane = page.locator('.pane[role=img]').first();
  const placed = async () => {
    const box = await pane.boundingBox();
    const viewport = new Viewport();
    viewport.setSizes(size, { width: box.width, height: box.height });
    return { box, viewport };
  };
  const toPage = async ([x, y]) => {
    const { box, viewport } = await placed();
    const { left, top } = viewport.toScreen({ x, y });
    return [box.x + left, box.y + top];
  };
  const settle = async () => {
    await page.locator('[data-saving]', { hasText: /^\s*Saved\s*$/ }).waitFor();
    await page.evaluate(() => new Promise(requestAnimationFrame));
  };
  const press = async (key) => {
    await page.keyboard.press(key);
    await settle();
  };
  const hold = async (points, button = 'left') => {
    await page.mouse.move(...(await toPage(points[0])));
    await page.mouse.down({ button });
    for (const point of points.slice(1)) await page.mouse.move(...(await toPage(point)));
  };
  return {
    page,
    pane,
    toPage,
    settle,
    press,
    hold,
    async drag(points, button = 'left') {
      await hold(points, button);
      await page.mouse.up({ button });
      await settle();
    },
    async showing(id, origin = /By the model|Edited|From the dataset/) {
      await page.getByRole('img', { name: `Colour of ${id}` }).waitFor();
      await page.getByRole('region', { name: 'Frame', exact: true }).getByText(origin).waitFor();
      await settle();
    },
    async maskOnScreen() {
      const { origin, zoom } = (await placed()).viewport;
      const pixels = await pane.locator('[data-layer=mask]').evaluate(
        (canvas, { origin, zoom, width, height }) => {
          const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
          let text = '';
          for (let y = 0.5; y < height; y++)
            for (let x = 0.5; x < width; x++)
              text += data[
                4 * (Math.floor(origin.top + y * zoom) * canvas.width + Math.floor(origin.left + x * zoom)) + 3
              ]
                ? 1
                : 0;
          return text;
        },
        { origin, zoom, ...size },
      );
      return { ...size, data: Uint8Array.from(pixels, Number) };
    },
  };
}
