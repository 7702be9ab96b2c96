import type { Mask } from './raster';

export interface Distances {
  squared: Float32Array;
  /** The index of the nearest pixel that has the value, or -1 where none has. */
  nearest: Int32Array;
}

/** The exact Euclidean distance from every pixel to the nearest one equal to `value` (lower envelope of parabolas). */
export function distanceTo({ width, height, data }: Mask, value: number): Distances {
  const nearest = new Int32Array(data.length);
  const squared = new Float32Array(data.length);
  // First `nearest` holds the closest matching row within each column.
  for (let i = 0, y = 0; y < height; y++) {
    for (let x = 0; x < width; x++, i++) nearest[i] = data[i] === value ? y : y > 0 ? nearest[i - width] : -1;
  }
  for (let y = height - 2; y >= 0; y--) {
    for (let i = y * width; i < (y + 1) * width; i++) {
      const below = nearest[i + width];
      if (below > y && (nearest[i] < 0 || below - y < y - nearest[i])) nearest[i] = below;
    }
  }
  const columns = new Int32Array(width);
  const rows = new Int32Array(width);
  const heights = new Float64Array(width);
  const starts = new Float64Array(width);
  for (let y = 0; y < height; y++) {
    const line = y * width;
    let last = -1;
    for (let x = 0; x < width; x++) {
      const row = nearest[line + x];
      if (row < 0) continue;
      const lift = (row - y) * (row - y) + x * x;
      let start = -1;
      for (; last >= 0; last--) {
        start = (lift - heights[last]) / (2 * (x - columns[last]));
        if (start > starts[last]) break;
      }
      last++;
      columns[last] = x;
      rows[last] = row;
      heights[last] = lift;
      starts[last] = last ? start : -Infinity;
    }
    if (last < 0) return { squared: squared.fill(Infinity), nearest };
    for (let x = 0, k = 0; x < width; x++) {
      while (k < last && starts[k + 1] < x) k++;
      squared[line + x] = heights[k] + x * (x - 2 * columns[k]);
      nearest[line + x] = rows[k] * width + columns[k];
    }
  }
  return { squared, nearest };
}
