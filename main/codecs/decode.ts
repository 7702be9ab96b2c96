import { readFile, stat } from 'node:fs/promises';
import { imageSize } from 'image-size';
import sharp from 'sharp';
import type { Sharp } from 'sharp';
import { LIMITS } from '../../core/review';
import { FileError } from '../errors';
import { readEnds } from '../files';
import { TOO_LARGE, checkSize, viewOf } from './decoded';
import type { Decoded } from './decoded';
import { decodeNetpbm } from './netpbm';
import { decodeNpy } from './npy';

// Frames are cached after decoding, and several are decoded at once.
sharp.cache(false);
sharp.concurrency(1);

/** Colour is converted to 8-bit sRGB. Depth and masks keep their exact numbers. */
export type Purpose = 'colour' | 'numbers';

export function openImage(file: Buffer | string, purpose: Purpose): Sharp {
  return sharp(file, {
    autoOrient: true,
    failOn: 'error',
    ignoreIcc: purpose === 'numbers',
    limitInputPixels: LIMITS.pixels,
  });
}

async function decodeWithSharp(bytes: Buffer, purpose: Purpose): Promise<Decoded> {
  try {
    const image = openImage(bytes, purpose);
    const { depth, space, format, orientation } = await image.metadata();
    const exact = purpose === 'numbers';
    const output = !exact || depth === 'uchar' ? 'uchar' : depth === 'ushort' ? 'ushort' : 'float';
    const { data, info } = await (
      exact ? image.pipelineColourspace(space).toColourspace(space) : image.toColourspace('srgb').removeAlpha()
    )
      .raw({ depth: output })
      .toBuffer({ resolveWithObject: true });
    const Type = { uchar: Uint8Array, ushort: Uint16Array, float: Float32Array }[output];
    const pixels = new Type(data.buffer as ArrayBuffer, data.byteOffset, data.length / Type.BYTES_PER_ELEMENT);
    // sharp drops the alpha of a grey image that stays grey.
    if (exact && info.channels === 1 && (await image.metadata()).hasAlpha && depth === 'uchar')
      return await decodeWithSharp(await openImage(bytes, purpose).png({ compressionLevel: 0 }).toBuffer(), purpose);
    return {
      width: info.width,
      height: info.height,
      channels: info.channels,
      data: pixels,
      lossy: ['jpeg', 'webp', 'heif'].includes(format),
      orientation,
    };
  } catch (cause) {
    const { message } = cause as Error;
    throw new Error(
      /pixel limit/.test(message)
        ? TOO_LARGE
        : /unsupported image format/.test(message)
          ? 'it is not an image in a known format'
          : 'it is damaged or cut short',
      { cause },
    );
  }
}

async function decodeBmp(bytes: Buffer): Promise<Decoded> {
  const header = viewOf(bytes, 18, 12);
  checkSize({ width: header.getInt32(0, true), height: Math.abs(header.getInt32(4, true)) });
  const { width, height, data: abgr } = (await import('bmp-ts')).decode(bytes);
  const data = new Uint8Array(width * height * 3);
  for (let i = 0; i < width * height; i++) for (let c = 0; c < 3; c++) data[3 * i + c] = abgr[4 * i + 3 - c];
  return { width, height, channels: 3, data };
}

/** RealSense Viewer saves 16-bit depth with no header, beside a false-colour PNG of the same size. */
async function decodeRealSense(bytes: Buffer, path: string): Promise<Decoded> {
  const { width, height } = imageSize((await readEnds(path.replace(/raw$/i, 'png'), 64, 1)).head);
  if (bytes.length !== 2 * width * height) throw new Error('it is not 16-bit depth of the size of the PNG beside it');
  return { width, height, channels: 1, data: new Uint16Array(new Uint8Array(bytes).buffer) };
}

/** The contents decide the format, whatever the file is called. */
export async function decodeBytes(bytes: Buffer, purpose: Purpose): Promise<Decoded> {
  if (bytes.length === 0) throw new Error('it is empty');
  const magic = bytes.toString('latin1', 0, 6);
  if (magic === '\x93NUMPY') return decodeNpy(bytes);
  if (/^P[2356fF]\s/.test(magic)) return decodeNetpbm(bytes);
  if (magic.startsWith('v/1\x01')) return (await import('./exr')).decodeExr(bytes);
  return magic.startsWith('BM') ? decodeBmp(bytes) : decodeWithSharp(bytes, purpose);
}

/** Decodes a file and interprets it. Whatever goes wrong names the file. */
export async function readImage<Result>(
  path: string,
  purpose: Purpose,
  interpret: (image: Decoded) => Result,
): Promise<Result> {
  try {
    if ((await stat(path)).size > LIMITS.fileBytes)
      throw new Error(`it is larger than the limit of ${LIMITS.fileBytes / 2 ** 30} GB`);
    const bytes = await readFile(path);
    return interpret(await (/\.raw$/i.test(path) ? decodeRealSense(bytes, path) : decodeBytes(bytes, purpose)));
  } catch (cause) {
    throw new FileError(path, cause);
  }
}
