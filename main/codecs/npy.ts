import { checkSize, viewOf } from './decoded';
import type { Decoded } from './decoded';

function fromHalf(bits: number): number {
  const [sign, exponent, fraction] = [bits >> 15 ? -1 : 1, (bits >> 10) & 31, (bits & 1023) / 1024];
  if (exponent === 31) return fraction ? NaN : sign * Infinity;
  return sign * (exponent ? 1 + fraction : 2 * fraction) * 2 ** (exponent - 15);
}

const READERS: Record<string, (view: DataView, at: number, little: boolean) => number> = {
  b1: (view, at) => view.getUint8(at),
  u1: (view, at) => view.getUint8(at),
  i1: (view, at) => view.getInt8(at),
  u2: (view, at, little) => view.getUint16(at, little),
  i2: (view, at, little) => view.getInt16(at, little),
  u4: (view, at, little) => view.getUint32(at, little),
  i4: (view, at, little) => view.getInt32(at, little),
  u8: (view, at, little) => Number(view.getBigUint64(at, little)),
  i8: (view, at, little) => Number(view.getBigInt64(at, little)),
  f2: (view, at, little) => fromHalf(view.getUint16(at, little)),
  f4: (view, at, little) => view.getFloat32(at, little),
  f8: (view, at, little) => view.getFloat64(at, little),
};

/** A NumPy array of numbers, in either byte order and either axis order. Axes of length one are ignored. */
export function decodeNpy(bytes: Buffer): Decoded {
  const lengthBytes = viewOf(bytes, 6, 6).getUint8(0) > 1 ? 4 : 2;
  const start = 8 + lengthBytes + bytes.readUIntLE(8, lengthBytes);
  const header = bytes.toString('latin1', 8 + lengthBytes, Math.min(start, 4096));
  const [, order, type] = /'descr':\s*'([<>|=])([a-z]\d)'/.exec(header) ?? [];
  const read = READERS[type];
  if (!read) throw new Error('it is not an array of plain numbers');
  const shape = (/'shape':\s*\(([^)]*)\)/.exec(header)?.[1].match(/\d+/g) ?? []).map(Number);
  while (shape.length > 2 && shape.includes(1)) shape.splice(shape.indexOf(1), 1);
  const [height, width, channels = 1] = shape;
  if (shape.length < 2 || shape.length > 3 || channels < 1 || channels > 4)
    throw new Error(`an array of shape (${shape.join(', ')}) is not an image`);
  checkSize({ width, height });

  const [count, itemBytes] = [width * height * channels, Number(type[1])];
  const view = viewOf(bytes, start, count * itemBytes);
  const data =
    type === 'u1' || type === 'b1'
      ? new Uint8Array(count)
      : type === 'u2'
        ? new Uint16Array(count)
        : new Float32Array(count);
  const [down, across, deep] = /'fortran_order':\s*True/.test(header)
    ? [1, height, width * height]
    : [width * channels, channels, 1];
  for (let y = 0, i = 0; y < height; y++) {
    for (let x = 0; x < width; x++)
      for (let c = 0; c < channels; c++)
        data[i++] = read(view, (y * down + x * across + c * deep) * itemBytes, order !== '>');
  }
  return { width, height, channels, data };
}
