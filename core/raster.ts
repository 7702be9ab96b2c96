export interface Size {
  width: number;
  height: number;
}

export interface Point {
  x: number;
  y: number;
}

export interface Box extends Point, Size {}

export type Pixels = Uint8Array | Uint16Array | Int32Array | Float32Array;

/** Row-major pixels, with the channels of a pixel side by side. */
export interface Raster<Data extends Pixels = Pixels> extends Size {
  data: Data;
}

/** One byte a pixel: 1 on the object, 0 elsewhere. */
export type Mask = Raster<Uint8Array>;
/** One byte a pixel: the model's confidence from 0 to 255. */
export type Saliency = Raster<Uint8Array>;
/** Three bytes a pixel: red, green, blue. */
export type Colour = Raster<Uint8Array>;
export type Field = Raster<Float32Array>;

export const DEFAULT_THRESHOLD = 128;

export function clamp(value: number, low: number, high: number): number {
  return value < low ? low : value > high ? high : value;
}

export function square(side: number): Size {
  return { width: side, height: side };
}

export function sameSize(a: Size, b: Size): boolean {
  return a.width === b.width && a.height === b.height;
}

export function wholeBox({ width, height }: Size): Box {
  return { x: 0, y: 0, width, height };
}

/** The index of the pixel under a point, or of the nearest one where the point lies outside. */
export function indexAt({ width, height }: Size, { x, y }: Point): number {
  return clamp(Math.floor(y), 0, height - 1) * width + clamp(Math.floor(x), 0, width - 1);
}

export function contains(box: Box, { x, y }: Point): boolean {
  return x >= box.x && y >= box.y && x < box.x + box.width && y < box.y + box.height;
}

/** The whole pixels between two corners that lie inside the image. May be empty. */
export function boxWithin(size: Size, left: number, top: number, right: number, bottom: number): Box {
  const x = clamp(Math.floor(left), 0, size.width);
  const y = clamp(Math.floor(top), 0, size.height);
  return {
    x,
    y,
    width: clamp(Math.ceil(right), x, size.width) - x,
    height: clamp(Math.ceil(bottom), y, size.height) - y,
  };
}

export function growBox(box: Box, margin: number, within: Size): Box {
  return boxWithin(within, box.x - margin, box.y - margin, box.x + box.width + margin, box.y + box.height + margin);
}

export function joinBoxes(a: Box | undefined, b: Box): Box {
  if (!a) return b;
  const x = Math.min(a.x, b.x);
  const y = Math.min(a.y, b.y);
  return {
    x,
    y,
    width: Math.max(a.x + a.width, b.x + b.width) - x,
    height: Math.max(a.y + a.height, b.y + b.height) - y,
  };
}

export function emptyMask({ width, height }: Size): Mask {
  return { width, height, data: new Uint8Array(width * height) };
}

export function emptyField({ width, height }: Size): Field {
  return { width, height, data: new Float32Array(width * height) };
}

export function channelsOf(raster: Raster): number {
  return raster.data.length / (raster.width * raster.height);
}

/** A zeroed raster with the pixel type and channel count of another. */
export function blankLike<Data extends Pixels>(raster: Raster<Data>, { width, height }: Size): Raster<Data> {
  const Type = raster.data.constructor as new (length: number) => Data;
  const length = width * height * channelsOf(raster);
  return {
    width,
    height,
    data: (raster.data instanceof Uint8Array ? new Uint8Array(length) : new Type(length)) as Data,
  };
}

export function maskWhere(size: Size, test: (index: number) => boolean): Mask {
  const mask = emptyMask(size);
  for (let i = 0; i < mask.data.length; i++) if (test(i)) mask.data[i] = 1;
  return mask;
}

export function threshold(map: Raster, level = DEFAULT_THRESHOLD): Mask {
  const mask = emptyMask(map);
  for (let i = 0; i < mask.data.length; i++) mask.data[i] = map.data[i] >= level ? 1 : 0;
  return mask;
}

export function area({ data }: Mask): number {
  let total = 0;
  for (let i = 0; i < data.length; i++) total += data[i];
  return total;
}

/** Two empty masks agree fully. */
export function intersectionOverUnion(a: Mask, b: Mask): number {
  let both = 0;
  let either = 0;
  for (let i = 0; i < a.data.length; i++) {
    both += a.data[i] & b.data[i];
    either += a.data[i] | b.data[i];
  }
  return either ? both / either : 1;
}

export function meanDifference(a: Raster, b: Raster): number {
  let total = 0;
  for (let i = 0; i < a.data.length; i++) total += Math.abs(a.data[i] - b.data[i]);
  return total / a.data.length;
}

export function boundingBox({ width, height, data }: Mask): Box | undefined {
  let [left, right, top, bottom] = [width, -1, -1, -1];
  for (let y = 0; y < height; y++) {
    const row = data.subarray(y * width, (y + 1) * width);
    const first = row.indexOf(1);
    if (first < 0) continue;
    left = Math.min(left, first);
    right = Math.max(right, row.lastIndexOf(1));
    if (top < 0) top = y;
    bottom = y;
  }
  return top < 0 ? undefined : { x: left, y: top, width: right - left + 1, height: bottom - top + 1 };
}

export function crop<Data extends Pixels>(raster: Raster<Data>, box: Box): Raster<Data> {
  const channels = channelsOf(raster);
  const result = blankLike(raster, box);
  for (let y = 0; y < box.height; y++) {
    const start = ((box.y + y) * raster.width + box.x) * channels;
    result.data.set(raster.data.subarray(start, start + box.width * channels), y * box.width * channels);
  }
  return result;
}

export function paste(target: Mask, patch: Mask, at: Point): void {
  for (let y = 0; y < patch.height; y++) {
    target.data.set(patch.data.subarray(y * patch.width, (y + 1) * patch.width), (at.y + y) * target.width + at.x);
  }
}
