import { blankLike, channelsOf, clamp, emptyField, wholeBox } from './raster';
import type { Box, Field, Pixels, Raster, Size } from './raster';

/** Picks source pixels without blending them, so edges and holes stay what they were. */
export function resizeNearest<Data extends Pixels>(
  source: Raster<Data>,
  size: Size,
  box = wholeBox(source),
): Raster<Data> {
  const result = blankLike(source, size);
  const columns = Int32Array.from({ length: size.width }, (_, x) => box.x + ((x + 0.5) * box.width) / size.width);
  const [from, to] = [source.data, result.data];
  for (let y = 0, at = 0; y < size.height; y++) {
    const row = (box.y + Math.floor(((y + 0.5) * box.height) / size.height)) * source.width;
    for (let x = 0; x < size.width; x++) to[at++] = from[row + columns[x]];
  }
  return result;
}

function linearTaps(from: number, to: number, alignCorners: boolean): { lower: Int32Array; weight: Float32Array } {
  const lower = new Int32Array(to);
  const weight = new Float32Array(to);
  for (let i = 0; i < to; i++) {
    const exact = alignCorners ? (i * (from - 1)) / Math.max(1, to - 1) : ((i + 0.5) * from) / to - 0.5;
    const position = clamp(exact, 0, from - 1);
    lower[i] = position;
    weight[i] = position - lower[i];
  }
  return { lower, weight };
}

/** Bilinear interpolation, for enlarging. */
export function resizeLinear(source: Field, size: Size, alignCorners = false): Field {
  const { width, height } = size;
  const columns = linearTaps(source.width, width, alignCorners);
  const rows = linearTaps(source.height, height, alignCorners);
  const wide = new Float32Array(width * source.height);
  for (let y = 0; y < source.height; y++) {
    const row = y * source.width;
    for (let x = 0; x < width; x++) {
      const left = source.data[row + columns.lower[x]];
      const weight = columns.weight[x];
      wide[y * width + x] = weight ? left + (source.data[row + columns.lower[x] + 1] - left) * weight : left;
    }
  }
  const result = emptyField(size);
  for (let y = 0; y < height; y++) {
    const weight = rows.weight[y];
    const above = rows.lower[y] * width;
    const below = weight ? above + width : above;
    for (let x = 0; x < width; x++)
      result.data[y * width + x] = wide[above + x] + (wide[below + x] - wide[above + x]) * weight;
  }
  return result;
}

/** For each target pixel, `taps` weights for the source pixels from `first` on. They add up to `unit`. */
interface Kernels {
  taps: number;
  first: Int32Array;
  weights: Int32Array;
}

function triangleKernels(from: number, to: number, unit: number): Kernels {
  const step = from / to;
  const support = Math.max(1, step);
  const taps = Math.min(from, Math.ceil(2 * support));
  const kernels = { taps, first: new Int32Array(to), weights: new Int32Array(to * taps) };
  for (let i = 0; i < to; i++) {
    const centre = (i + 0.5) * step;
    const first = (kernels.first[i] = clamp(Math.floor(centre - support + 0.5), 0, from - taps));
    const height = (k: number): number => Math.max(0, 1 - Math.abs(first + k + 0.5 - centre) / support);
    let total = 0;
    for (let k = 0; k < taps; k++) total += height(k);
    // Rounding the running sum keeps the total exact.
    for (let k = 0, sum = 0, given = 0; k < taps; k++) {
      sum += height(k);
      given += kernels.weights[i * taps + k] = Math.round((unit * sum) / total) - given;
    }
  }
  return kernels;
}

/** A byte times this still fits 16 bits, so one 32-bit product weighs two bytes at once. */
const ROW_UNIT = 256;
const COLUMN_UNIT = 4096;

/** Adds `weight` times a row's bytes to two sets of sums: one for bytes 0 and 2 of each four, one for 1 and 3. */
function addRow(even: Int32Array, odd: Int32Array, words: Int32Array, weight: number): void {
  for (let i = 0; i < words.length; i++) {
    even[i] += Math.imul(words[i] & 0xff00ff, weight);
    odd[i] += Math.imul((words[i] >> 8) & 0xff00ff, weight);
  }
}

function interleave(line: Int32Array, even: Int32Array, odd: Int32Array): void {
  for (let i = 0; i < even.length; i++) {
    line[2 * i] = (even[i] & 0xffff) | (odd[i] << 16);
    line[2 * i + 1] = (even[i] >>> 16) | (odd[i] & 0xffff0000);
  }
}

function blendColumns(to: Uint8Array, line: Uint16Array, { taps, first, weights }: Kernels, channels: number): void {
  const half = (ROW_UNIT * COLUMN_UNIT) / 2;
  const shift = Math.log2(ROW_UNIT * COLUMN_UNIT) | 0;
  for (let x = 0; x < first.length; x++) {
    let red = half;
    let green = half;
    let blue = half;
    for (let k = x * taps, i = first[x] * channels; k < (x + 1) * taps; k++, i += channels) {
      red = (red + Math.imul(line[i], weights[k])) | 0;
      if (channels === 1) continue;
      green = (green + Math.imul(line[i + 1], weights[k])) | 0;
      blue = (blue + Math.imul(line[i + 2], weights[k])) | 0;
    }
    to[x * channels] = red >> shift;
    if (channels === 1) continue;
    to[3 * x + 1] = green >> shift;
    to[3 * x + 2] = blue >> shift;
  }
}

/** Anti-aliased bilinear resampling of grey or colour bytes: the filter that Pillow calls BILINEAR. */
export function resizeSmooth(source: Raster<Uint8Array>, size: Size, box: Box = wholeBox(source)): Raster<Uint8Array> {
  const channels = channelsOf(source);
  const columns = triangleKernels(box.width, size.width, COLUMN_UNIT);
  const rows = triangleKernels(box.height, size.height, ROW_UNIT);
  const result = blankLike(source, size);
  const [rowBytes, resultBytes] = [box.width * channels, size.width * channels];
  const [words, even, odd, line] = [1, 1, 1, 2].map((share) => new Int32Array(share * Math.ceil(rowBytes / 4)));
  const [bytes, sums] = [new Uint8Array(words.buffer), new Uint16Array(line.buffer)];
  for (let y = 0; y < size.height; y++) {
    even.fill(0);
    odd.fill(0);
    for (let k = 0; k < rows.taps; k++) {
      const weight = rows.weights[y * rows.taps + k];
      if (!weight) continue;
      const start = ((box.y + rows.first[y] + k) * source.width + box.x) * channels;
      bytes.set(source.data.subarray(start, start + rowBytes));
      addRow(even, odd, words, weight);
    }
    interleave(line, even, odd);
    blendColumns(result.data.subarray(y * resultBytes, (y + 1) * resultBytes), sums, columns, channels);
  }
  return result;
}

/** The mean over a square window, cut off at the borders. */
export function boxBlur(source: Raster, radius: number): Field {
  const { width, height, data } = source;
  const result = emptyField(source);
  const columnSums = new Float64Array(width);
  for (let y = 0; y < Math.min(radius, height); y++)
    for (let x = 0; x < width; x++) columnSums[x] += data[y * width + x];
  for (let y = 0; y < height; y++) {
    if (y + radius < height) for (let x = 0; x < width; x++) columnSums[x] += data[(y + radius) * width + x];
    if (y > radius) for (let x = 0; x < width; x++) columnSums[x] -= data[(y - radius - 1) * width + x];
    const rows = Math.min(y + radius, height - 1) - Math.max(y - radius, 0) + 1;
    let sum = 0;
    let columns = Math.min(radius, width);
    for (let x = 0; x < columns; x++) sum += columnSums[x];
    for (let x = 0; x < width; x++) {
      if (x + radius < width) {
        sum += columnSums[x + radius];
        columns++;
      }
      if (x > radius) {
        sum -= columnSums[x - radius - 1];
        columns--;
      }
      result.data[y * width + x] = sum / (rows * columns);
    }
  }
  return result;
}
