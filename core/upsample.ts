import { colourGap } from './frame';
import type { Frame } from './frame';
import { clamp, emptyMask, wholeBox } from './raster';
import type { Box, Field, Saliency } from './raster';

/** Beyond this a logit rounds to 0 or 255. */
const CERTAIN = 6.3;
/** Where the logits around a pixel differ by less, no edge passes there. */
const EDGE_CONTRAST = 1.5;
const COLOUR_WEIGHTS = Float32Array.from({ length: 766 }, (_, gap) => 0.02 + Math.exp(-((gap / 60) ** 2)));
/** A step of this share of the depth range halves a neighbour's weight. */
const DEPTH_STEP = 0.15;

export function sigmoid(logit: number): number {
  return 1 / (1 + Math.exp(-logit));
}

interface Axis {
  /** For each pixel: the first of its four nearest cells, and how far it lies past the second. */
  cell: Int32Array;
  fraction: Float32Array;
  /** For each cell, with two more at either end: its index, and the pixel at its centre. */
  index: Int32Array;
  centre: Int32Array;
}

function axis(cells: number, start: number, length: number, first: number, count: number): Axis {
  const cell = new Int32Array(count);
  const fraction = new Float32Array(count);
  for (let i = 0; i < count; i++) {
    const position = ((first + i - start + 0.5) * cells) / length - 0.5;
    cell[i] = Math.floor(position) + 1;
    fraction[i] = position - Math.floor(position);
  }
  const index = Int32Array.from({ length: cells + 4 }, (_, i) => clamp(i - 2, 0, cells - 1));
  return { cell, fraction, index, centre: index.map((i) => start + ((i + 0.5) * length) / cells) };
}

/**
 * Enlarges logits that cover `view` to the frame's own pixels, within `box`. Near the outline a pixel follows the
 * neighbouring cells that look like it in colour and depth (joint bilateral upsampling), so the edge is the image's.
 */
export function upsample(
  logits: Field,
  { colour, depth }: Frame,
  view: Box = wholeBox(colour),
  box: Box = view,
): Saliency {
  const columns = axis(logits.width, view.x, view.width, box.x, box.width);
  const rows = axis(logits.height, view.y, view.height, box.y, box.height);
  const cells = logits.data;
  const depths = depth?.values.data;
  const depthUnit = depth ? 1 / (DEPTH_STEP * (depth.scale.high - depth.scale.low || 1)) : 0;
  const guided = view.width > logits.width || view.height > logits.height;

  const alongEdge = (x: number, y: number): number => {
    const pixel = (box.y + y) * colour.width + box.x + x;
    let sum = 0;
    let total = 0;
    for (let down = 0; down < 4; down++) {
      const row = rows.cell[y] + down;
      const rowWeight = 2 - Math.abs(down - 1 - rows.fraction[y]);
      for (let across = 0; across < 4; across++) {
        const column = columns.cell[x] + across;
        const other = rows.centre[row] * colour.width + columns.centre[column];
        const nearness = rowWeight * (2 - Math.abs(across - 1 - columns.fraction[x]));
        const step = depths ? (depths[pixel] - depths[other]) * depthUnit || 0 : 0;
        const weight =
          nearness * nearness * COLOUR_WEIGHTS[colourGap(colour, pixel, other)] * (0.3 + 1 / (1 + step * step));
        sum += weight * cells[rows.index[row] * logits.width + columns.index[column]];
        total += weight;
      }
    }
    return sum / total;
  };

  const result = emptyMask(box);
  for (let y = 0, at = 0; y < box.height; y++) {
    const above = rows.index[rows.cell[y] + 1] * logits.width;
    const below = rows.index[rows.cell[y] + 2] * logits.width;
    const down = rows.fraction[y];
    for (let x = 0; x < box.width; x++, at++) {
      const left = columns.index[columns.cell[x] + 1];
      const right = columns.index[columns.cell[x] + 2];
      const a = cells[above + left];
      const b = cells[above + right];
      const c = cells[below + left];
      const d = cells[below + right];
      const upper = a + (b - a) * columns.fraction[x];
      const logit = upper + (c + (d - c) * columns.fraction[x] - upper) * down;
      if (logit < -CERTAIN) continue;
      if (logit > CERTAIN) result.data[at] = 255;
      else
        result.data[at] =
          255 * sigmoid(guided && Math.abs(a - d) + Math.abs(b - c) > EDGE_CONTRAST ? alongEdge(x, y) : logit) + 0.5;
    }
  }
  return result;
}
