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

interface Kernel {
  first: number;
  weights: Float32Array;
}

function triangleKernels(start: number, from: number, to: number): Kernel[] {
  const step = from / to;
  const support = Math.max(1, step);
  return Array.from({ length: to }, (_, i) => {
    const centre = (i + 0.5) * step;
    const first = Math.max(0, Math.floor(centre - support + 0.5));
    const weights = new Float32Array(Math.min(from, Math.floor(centre + support + 0.5)) - first);
    let total = 0;
    for (let k = 0; k < weights.length; k++)
      total += weights[k] = Math.max(0, 1 - Math.abs(first + k + 0.5 - centre) / support);
    for (let k = 0; k < weights.length; k++) weights[k] /= total;
    return { first: start + first, weights };
  });
}

/** Anti-aliased bilinear resampling of grey or colour bytes: the filter that Pillow calls BILINEAR. */
export function resizeSmooth(source: Raster<Uint8Array>, size: Size, box: Box = wholeBox(source)): Raster<Uint8Array> {
  const channels = channelsOf(source);
  const columns = triangleKernels(0, box.width, size.width);
  const result = blankLike(source, size);
  const line = new Float32Array(box.width * channels);
  const [from, to] = [source.data, result.data];
  let at = 0;
  for (const row of triangleKernels(box.y, box.height, size.height)) {
    line.fill(0);
    // Two rows at a time halves the passes over the line.
    for (let k = 0; k < row.weights.length; k += 2) {
      const upper = ((row.first + k) * source.width + box.x) * channels;
      const paired = k + 1 < row.weights.length;
      const lower = paired ? upper + source.width * channels : upper;
      const upperWeight = row.weights[k];
      const lowerWeight = paired ? row.weights[k + 1] : 0;
      for (let i = 0; i < line.length; i++) line[i] += from[upper + i] * upperWeight + from[lower + i] * lowerWeight;
    }
    for (let x = 0; x < size.width; x++) {
      const { first, weights } = columns[x];
      let red = 0.5;
      let green = 0.5;
      let blue = 0.5;
      for (let k = 0, i = first * channels; k < weights.length; k++, i += channels) {
        red += line[i] * weights[k];
        if (channels === 1) continue;
        green += line[i + 1] * weights[k];
        blue += line[i + 2] * weights[k];
      }
      to[at++] = red;
      if (channels === 1) continue;
      to[at++] = green;
      to[at++] = blue;
    }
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
