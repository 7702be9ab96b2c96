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

const LEVELS_PER_LOGIT = 128;

export function sigmoid(logit: number): number {
  return 1 / (1 + Math.exp(-logit));
}

const GREY_LEVELS = Uint8Array.from(
  { length: Math.ceil(2 * CERTAIN) * LEVELS_PER_LOGIT },
  (_, i) => 255 * sigmoid((i + 0.5) / LEVELS_PER_LOGIT - Math.ceil(2 * CERTAIN) / 2) + 0.5,
);

function greyLevel(logit: number): number {
  return GREY_LEVELS[clamp(logit * LEVELS_PER_LOGIT + GREY_LEVELS.length / 2, 0, GREY_LEVELS.length - 1) | 0];
}

/** A span is the run of pixels between the centres of two neighbouring cells. */
interface Axis {
  /** Where each span starts among the pixels, and where the last ends. */
  starts: Int32Array;
  /** For each pixel: how far it lies along its span, and its weights for the four nearest cells. */
  fraction: Float32Array;
  weights: Float32Array;
  /** For each cell, with two more at either end: its index, and the pixel at its centre. Span n lies amid n to n + 3. */
  index: Int32Array;
  centre: Int32Array;
}

function axis(cells: number, start: number, length: number, first: number, count: number): Axis {
  const starts = new Int32Array(cells + 2).fill(count);
  const fraction = new Float32Array(count);
  const weights = new Float32Array(4 * count);
  for (let i = 0, span = 0; i < count; i++) {
    const position = ((first + i - start + 0.5) * cells) / length + 0.5;
    while (span <= position) starts[span++] = i;
    fraction[i] = position - Math.floor(position);
    for (let tap = 0; tap < 4; tap++) {
      const nearness = 2 - Math.abs(tap - 1 - fraction[i]);
      weights[4 * i + tap] = nearness * nearness;
    }
  }
  const index = new Int32Array(cells + 4).map((_, i) => clamp(i - 2, 0, cells - 1));
  return { starts, fraction, weights, index, centre: index.map((i) => start + ((i + 0.5) * length) / cells) };
}

/** The sixteen cells around a patch of pixels, as the frame shows them at their centres. */
class Neighbours {
  private readonly colours = new Int32Array(3 * 16);
  private readonly depths = new Float32Array(16);
  private readonly logits = new Float32Array(16);
  private readonly depthUnit: number;

  constructor(
    private readonly frame: Frame,
    private readonly cells: Field,
    private readonly columns: Axis,
    private readonly rows: Axis,
  ) {
    const { depth } = frame;
    this.depthUnit = depth ? 1 / (DEPTH_STEP * (depth.scale.high - depth.scale.low || 1)) : 0;
  }

  gather(across: number, down: number): void {
    const { frame, cells, columns, rows } = this;
    for (let tap = 0; tap < 16; tap++) {
      const row = down + (tap >> 2);
      const column = across + (tap & 3);
      const pixel = rows.centre[row] * frame.colour.width + columns.centre[column];
      for (let c = 0; c < 3; c++) this.colours[3 * tap + c] = frame.colour.data[3 * pixel + c];
      this.depths[tap] = this.depthAt(pixel);
      this.logits[tap] = cells.data[rows.index[row] * cells.width + columns.index[column]];
    }
  }

  /** The logit of the frame's `pixel`, which lies at `x` and `y` on the axes. */
  logitOf(pixel: number, x: number, y: number): number {
    const { colours, depths, logits } = this;
    const { data } = this.frame.colour;
    const red = data[3 * pixel];
    const green = data[3 * pixel + 1];
    const blue = data[3 * pixel + 2];
    const depth = this.depthAt(pixel);
    const across = this.columns.weights;
    const down = this.rows.weights;
    let sum = 0;
    let total = 0;
    for (let tap = 0; tap < 16; tap++) {
      const gap =
        Math.abs(red - colours[3 * tap]) +
        Math.abs(green - colours[3 * tap + 1]) +
        Math.abs(blue - colours[3 * tap + 2]);
      const step = depth - depths[tap];
      const likeness = COLOUR_WEIGHTS[gap] * (Number.isNaN(step) ? 1.3 : 0.3 + 1 / (1 + step * step));
      const weight = across[4 * x + (tap & 3)] * down[4 * y + (tap >> 2)] * likeness;
      sum += weight * logits[tap];
      total += weight;
    }
    return sum / total;
  }

  private depthAt(pixel: number): number {
    return this.frame.depth ? this.frame.depth.values.data[pixel] * this.depthUnit : 0;
  }
}

/**
 * Enlarges logits that cover `view` to the frame's own pixels, within `box`. Near the outline a pixel follows the
 * neighbouring cells that look like it in colour and depth (joint bilateral upsampling), so the edge is the image's.
 */
export function upsample(logits: Field, frame: Frame, view: Box = wholeBox(frame.colour), box: Box = view): Saliency {
  const columns = axis(logits.width, view.x, view.width, box.x, box.width);
  const rows = axis(logits.height, view.y, view.height, box.y, box.height);
  const neighbours = new Neighbours(frame, logits, columns, rows);
  const guided = view.width > logits.width || view.height > logits.height;
  const result = emptyMask(box);
  const [cells, levels] = [logits.data, result.data];

  const fillRow = (down: number): void => {
    const above = rows.index[down + 1] * logits.width;
    const below = rows.index[down + 2] * logits.width;
    for (let across = 0; across <= logits.width; across++) {
      const a = cells[above + columns.index[across + 1]];
      const b = cells[above + columns.index[across + 2]];
      const c = cells[below + columns.index[across + 1]];
      const d = cells[below + columns.index[across + 2]];
      if (a < -CERTAIN && b < -CERTAIN && c < -CERTAIN && d < -CERTAIN) continue;
      const onEdge = guided && Math.abs(a - d) + Math.abs(b - c) > EDGE_CONTRAST;
      let gathered = false;
      for (let y = rows.starts[down]; y < rows.starts[down + 1]; y++) {
        const left = a + (c - a) * rows.fraction[y];
        const slope = b + (d - b) * rows.fraction[y] - left;
        for (let x = columns.starts[across]; x < columns.starts[across + 1]; x++) {
          let logit = left + slope * columns.fraction[x];
          if (onEdge && Math.abs(logit) <= CERTAIN) {
            if (!gathered) neighbours.gather(across, down);
            gathered = true;
            logit = neighbours.logitOf((box.y + y) * frame.colour.width + box.x + x, x, y);
          }
          levels[y * box.width + x] = logit > CERTAIN ? 255 : greyLevel(logit);
        }
      }
    }
  };
  for (let down = 0; down <= logits.height; down++) if (rows.starts[down] < rows.starts[down + 1]) fillRow(down);
  return result;
}
