import { crc32 } from 'node:zlib';
import sharp from 'sharp';
import type { Sharp } from 'sharp';
import { channelsOf } from '../../core/raster';
import type { Colour, Mask, Raster } from '../../core/raster';

export function fromPixels(raster: Raster<Uint8Array | Uint16Array>): Sharp {
  const { width, height, data } = raster;
  const channels = channelsOf(raster) as 1 | 3;
  const image = sharp(data, { raw: { width, height, channels }, limitInputPixels: false });
  return channels === 3 ? image : image.toColourspace(data instanceof Uint16Array ? 'grey16' : 'b-w');
}

export function encodePng(raster: Raster<Uint8Array | Uint16Array>): Promise<Buffer> {
  return fromPixels(raster).png({ compressionLevel: 3 }).toBuffer();
}

const PNG_HEADER_BYTES = 33;

/** Puts plain text right after the header, where a later run finds it without decoding anything. */
export function withPngComment(png: Buffer, comment: string): Buffer {
  const chunk = Buffer.from(`\0\0\0\0tEXtComment\0${comment}\0\0\0\0`, 'latin1');
  chunk.writeUInt32BE(chunk.length - 12);
  chunk.writeUInt32BE(crc32(chunk.subarray(4, -4)), chunk.length - 4);
  return Buffer.concat([png.subarray(0, PNG_HEADER_BYTES), chunk, png.subarray(PNG_HEADER_BYTES)]);
}

export function encodeMask(mask: Mask): Promise<Buffer> {
  const data = new Uint8Array(mask.data.length);
  for (let i = 0; i < data.length; i++) data[i] = mask.data[i] ? 255 : 0;
  return encodePng({ ...mask, data });
}

export function encodeJpeg(colour: Colour, quality = 95): Promise<Buffer> {
  return fromPixels(colour).jpeg({ quality, chromaSubsampling: '4:4:4' }).toBuffer();
}
