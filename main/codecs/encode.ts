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

/** A `label` goes into the file's XMP, where a later run can recognise it. */
export function encodePng(raster: Raster<Uint8Array | Uint16Array>, label?: string): Promise<Buffer> {
  const image = fromPixels(raster).png({ compressionLevel: 3 });
  return (label ? image.withXmp(`<x:xmpmeta xmlns:x="adobe:ns:meta/" x:xmptk="${label}"/>`) : image).toBuffer();
}

export function encodeMask(mask: Mask): Promise<Buffer> {
  const data = new Uint8Array(mask.data.length);
  for (let i = 0; i < data.length; i++) data[i] = mask.data[i] ? 255 : 0;
  return encodePng({ ...mask, data });
}

export function encodeJpeg(colour: Colour, quality = 95): Promise<Buffer> {
  return fromPixels(colour).jpeg({ quality, chromaSubsampling: '4:4:4' }).toBuffer();
}
