import { findComponents } from './components';
import type { Mask, Point } from './raster';

/** East, south, west, north. */
const STEPS = [
  [1, 0],
  [0, 1],
  [-1, 0],
  [0, -1],
];
/** For each heading, the pixel ahead and to the right of a corner. */
const AHEAD_RIGHT = [
  [0, 0],
  [-1, 0],
  [-1, -1],
  [0, -1],
];

/** The outer outline of each island, clockwise along pixel borders. Holes are not traced. */
export function outlines(mask: Mask): Point[][] {
  const { width, height } = mask;
  const labels = findComponents(mask).labels.data;
  const result: Point[][] = [];
  for (let start = 0; start < labels.length; start++) {
    const label = labels[start];
    // Labels are numbered in the order of their first pixels.
    if (label !== result.length + 1) continue;
    const corners = [{ x: start % width, y: Math.floor(start / width) }];
    let { x, y } = corners[0];
    const isInside = ([dx, dy]: number[]): boolean =>
      x + dx >= 0 && x + dx < width && y + dy >= 0 && y + dy < height && labels[(y + dy) * width + x + dx] === label;
    for (let heading = 0; ;) {
      x += STEPS[heading][0];
      y += STEPS[heading][1];
      if (x === corners[0].x && y === corners[0].y) break;
      const turn = !isInside(AHEAD_RIGHT[heading]) ? 1 : isInside(AHEAD_RIGHT[(heading + 3) % 4]) ? 3 : 0;
      if (turn) corners.push({ x, y });
      heading = (heading + turn) % 4;
    }
    result.push(corners);
  }
  return result;
}
