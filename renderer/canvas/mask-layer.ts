import { tintOf } from '../../core/overlay';
import { boxWithin, wholeBox } from '../../core/raster';
import type { Box, Mask } from '../../core/raster';
import type { Viewport } from './viewport';

export interface MaskLook {
  mask: Mask;
  /** Where given, errors against it are shown. */
  truth?: Mask;
  fillOpacity: number;
}

const ERROR_OPACITY = 0.75;
const OUTLINE = 0xffffffff;

/** A pixel for each pair of mask and truth values. */
function palette({ truth, fillOpacity }: MaskLook): Uint32Array {
  return Uint32Array.from([0, 1, 2, 3], (code) => {
    const [marked, actual] = [code & 1, truth ? code >> 1 : code & 1];
    const tint = tintOf(marked, actual);
    const opacity = marked !== actual ? ERROR_OPACITY : truth ? fillOpacity / 2 : fillOpacity;
    return tint ? (Math.round(255 * opacity) << 24) | (tint[2] << 16) | (tint[1] << 8) | tint[0] : 0;
  });
}

/**
 * Draws a mask straight from its bytes at the screen's resolution, so the cost follows the pane and not the image,
 * and the outline is one pixel wide at any zoom. `changed` limits it to a part of the image.
 */
export function drawMask(context: CanvasRenderingContext2D, viewport: Viewport, look: MaskLook, changed?: Box): void {
  const ratio = devicePixelRatio;
  const { mask, truth } = look;
  const part = changed ?? wholeBox(mask);
  const [from, to] = [viewport.toScreen(part), viewport.toScreen({ x: part.x + part.width, y: part.y + part.height })];
  const box = boxWithin(
    context.canvas,
    from.left * ratio - 2,
    from.top * ratio - 2,
    to.left * ratio + 2,
    to.top * ratio + 2,
  );
  if (!changed) context.clearRect(0, 0, context.canvas.width, context.canvas.height);
  if (box.width === 0 || box.height === 0) return;

  // The image pixel under each screen pixel, with one more on either side for the outline. -1 is outside.
  const under = (start: number, count: number, origin: number, length: number): Int32Array =>
    Int32Array.from({ length: count + 2 }, (_, i) => {
      const index = Math.floor(((start + i - 0.5) / ratio - origin) / viewport.zoom);
      return index < length ? Math.max(-1, index) : -1;
    });
  const columns = under(box.x, box.width, viewport.origin.left, mask.width);
  const rows = under(box.y, box.height, viewport.origin.top, mask.height);
  const colours = palette(look);
  const image = new ImageData(box.width, box.height);
  const pixels = new Uint32Array(image.data.buffer);
  const [data, actual] = [mask.data, truth?.data];
  for (let y = 0; y < box.height; y++) {
    if (rows[y + 1] < 0) continue;
    const row = rows[y + 1] * mask.width;
    const above = rows[y] < 0 ? row : rows[y] * mask.width;
    const below = rows[y + 2] < 0 ? row : rows[y + 2] * mask.width;
    for (let x = 0; x < box.width; x++) {
      const column = columns[x + 1];
      if (column < 0) continue;
      const marked = data[row + column];
      if (actual) pixels[y * box.width + x] = colours[marked | (actual[row + column] << 1)];
      else if (marked) {
        const inner =
          data[above + column] &&
          data[below + column] &&
          (columns[x] < 0 || data[row + columns[x]]) &&
          (columns[x + 2] < 0 || data[row + columns[x + 2]]);
        pixels[y * box.width + x] = inner ? colours[1] : OUTLINE;
      }
    }
  }
  context.putImageData(image, box.x, box.y);
}
