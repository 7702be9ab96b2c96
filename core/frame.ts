import { toNearness } from './depth';
import type { DepthScale } from './depth';
import { emptyMask, wholeBox } from './raster';
import type { Box, Colour, Field, Raster, Size } from './raster';
import { resizeNearest } from './resample';

/** A pinhole camera, in pixels of the colour image. */
export interface Intrinsics {
  fx: number;
  fy: number;
  cx: number;
  cy: number;
}

export interface Depth {
  /** The file's own values at the colour image's size. NaN where depth is missing. */
  values: Field;
  scale: DepthScale;
  eightBit: boolean;
  /** Known only for distances in a known unit. */
  metresPerUnit?: number;
  intrinsics?: Intrinsics;
}

export interface Frame {
  colour: Colour;
  depth?: Depth;
}

export function nearnessOf({ values, scale }: Depth, size: Size = values, box: Box = wholeBox(values)): Field {
  return toNearness(size === values ? values : resizeNearest(values, size, box), scale);
}

/** Depth as saliency datasets store it: bytes, near is bright, missing is black. 8-bit depth keeps its levels. */
export function depthBytes(depth: Depth): Raster<Uint8Array> {
  const scale = depth.eightBit ? { ...depth.scale, low: 0, high: 255 } : depth.scale;
  const nearness = toNearness(depth.values, scale).data;
  const bytes = emptyMask(depth.values);
  for (let i = 0; i < nearness.length; i++) bytes.data[i] = nearness[i] * 255 + 0.5;
  return bytes;
}

/** The sum of the differences in red, green and blue between two pixels. */
export function colourGap({ data }: Colour, a: number, b: number): number {
  return (
    Math.abs(data[3 * a] - data[3 * b]) +
    Math.abs(data[3 * a + 1] - data[3 * b + 1]) +
    Math.abs(data[3 * a + 2] - data[3 * b + 2])
  );
}
