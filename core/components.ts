import { emptyMask } from './raster';
import type { Mask, Point, Raster, Size } from './raster';

/** Fills the 4-connected run of open pixels around `start`, row by row. `claim` must close the pixels it is given. */
function scanFill(
  size: Size,
  start: number,
  isOpen: (index: number) => boolean,
  claim: (from: number, to: number) => void,
): void {
  const { width, height } = size;
  const pending = [start];
  const queueRuns = (from: number, to: number): void => {
    for (let i = from, inRun = false; i < to; i++) {
      const open = isOpen(i);
      if (open && !inRun) pending.push(i);
      inRun = open;
    }
  };
  for (let seed = pending.pop(); seed !== undefined; seed = pending.pop()) {
    if (!isOpen(seed)) continue;
    const row = seed - (seed % width);
    let from = seed;
    let to = seed + 1;
    while (from > row && isOpen(from - 1)) from--;
    while (to < row + width && isOpen(to)) to++;
    claim(from, to);
    if (row > 0) queueRuns(from - width, to - width);
    if (row < (height - 1) * width) queueRuns(from + width, to + width);
  }
}

/** The pixels that can be reached from any seed through pixels that pass the test. */
export function flood(size: Size, seeds: readonly Point[], passes: (index: number) => boolean): Mask {
  const region = emptyMask(size);
  const { data } = region;
  const isOpen = (index: number): boolean => data[index] === 0 && passes(index);
  for (const { x, y } of seeds) {
    if (x < 0 || y < 0 || x >= size.width || y >= size.height) continue;
    scanFill(size, Math.floor(y) * size.width + Math.floor(x), isOpen, (from, to) => data.fill(1, from, to));
  }
  return region;
}

export interface Components {
  /** 0 on the background, else the component's number from 1. */
  labels: Raster<Int32Array>;
  /** Pixel counts, by label. */
  areas: number[];
}

/** Labels the 4-connected regions of pixels equal to `value`. */
export function findComponents(mask: Mask, value = 1): Components {
  const { width, height, data } = mask;
  const labels = new Int32Array(data.length);
  const areas = [0];
  const isOpen = (index: number): boolean => data[index] === value && labels[index] === 0;
  const claim = (from: number, to: number): void => {
    labels.fill(areas.length - 1, from, to);
    areas[areas.length - 1] += to - from;
  };
  for (let i = 0; i < data.length; i++) {
    if (data[i] !== value || labels[i] !== 0) continue;
    areas.push(0);
    scanFill(mask, i, isOpen, claim);
  }
  return { labels: { width, height, data: labels }, areas };
}
