import { boxWithin, clamp, emptyMask } from './raster';
import type { Box, Mask, Point, Size } from './raster';

/** Some pixels of an image: a mask the size of `box`. */
export interface Region {
  box: Box;
  pixels: Mask;
}

/** The pixels whose centres lie within `radius` of a segment. The pixel under a point is always covered. */
export function capsule(size: Size, from: Point, to: Point, radius: number): Region {
  const reach = Math.max(radius, 0.5);
  const [start, end] = radius < 1 ? [pixelCentre(from), pixelCentre(to)] : [from, to];
  const [left, right] = [Math.min(start.x, end.x), Math.max(start.x, end.x)];
  const [top, bottom] = [Math.min(start.y, end.y), Math.max(start.y, end.y)];
  const box = boxWithin(size, left - reach, top - reach, right + reach, bottom + reach);
  const pixels = emptyMask(box);
  const [runX, runY] = [end.x - start.x, end.y - start.y];
  const lengthSquared = runX * runX + runY * runY || 1;
  for (let y = 0, at = 0; y < box.height; y++) {
    const dy = box.y + y + 0.5 - start.y;
    for (let x = 0; x < box.width; x++, at++) {
      const dx = box.x + x + 0.5 - start.x;
      const along = clamp((dx * runX + dy * runY) / lengthSquared, 0, 1);
      const offX = dx - along * runX;
      const offY = dy - along * runY;
      if (offX * offX + offY * offY <= reach * reach) pixels.data[at] = 1;
    }
  }
  return { box, pixels };
}

function pixelCentre({ x, y }: Point): Point {
  return { x: Math.floor(x) + 0.5, y: Math.floor(y) + 0.5 };
}

export function polyline(size: Size, points: readonly Point[], radius: number): Region[] {
  return points.map((point, i) => capsule(size, points[Math.max(0, i - 1)], point, radius));
}

/** The pixels whose centres lie inside a polygon, by the even-odd rule. */
export function polygon(size: Size, corners: readonly Point[]): Region {
  const xs = corners.map(({ x }) => x);
  const ys = corners.map(({ y }) => y);
  const box = boxWithin(size, Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys));
  const pixels = emptyMask(box);
  for (let y = 0; y < box.height; y++) {
    const centre = box.y + y + 0.5;
    const crossings: number[] = [];
    corners.forEach((a, i) => {
      const b = corners[(i + 1) % corners.length];
      if (a.y <= centre === b.y <= centre) return;
      const x = a.x + ((centre - a.y) / (b.y - a.y)) * (b.x - a.x);
      crossings.push(clamp(Math.ceil(x - 0.5) - box.x, 0, box.width));
    });
    crossings.sort((a, b) => a - b);
    for (let i = 0; i < crossings.length; i += 2)
      pixels.data.fill(1, y * box.width + crossings[i], y * box.width + crossings[i + 1]);
  }
  return { box, pixels };
}

/** Calls `visit` with the image index of each pixel of the region. */
export function forEachPixel({ box, pixels }: Region, imageWidth: number, visit: (index: number) => void): void {
  for (let y = 0, at = 0; y < box.height; y++) {
    const row = (box.y + y) * imageWidth + box.x;
    for (let x = 0; x < box.width; x++) if (pixels.data[at++]) visit(row + x);
  }
}
