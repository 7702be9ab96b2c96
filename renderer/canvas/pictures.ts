import { colourise } from '../../core/colour-maps';
import { channelsOf } from '../../core/raster';
import type { Raster } from '../../core/raster';
import type { OpenFrame } from '../editing/open-frame';

/** Colour, or grey levels times `gain`. */
export function toCanvas(raster: Raster<Uint8Array>, gain = 1): OffscreenCanvas {
  const { width, height, data } = raster;
  const image = new ImageData(width, height);
  const pixels = new Uint32Array(image.data.buffer);
  if (channelsOf(raster) === 3)
    for (let i = 0; i < pixels.length; i++)
      pixels[i] = 0xff000000 | (data[3 * i + 2] << 16) | (data[3 * i + 1] << 8) | data[3 * i];
  else for (let i = 0; i < pixels.length; i++) pixels[i] = 0xff000000 | (data[i] * gain * 0x010101);
  const canvas = new OffscreenCanvas(width, height);
  canvas.getContext('2d')?.putImageData(image, 0, 0);
  return canvas;
}

const pictures = new WeakMap<object, OffscreenCanvas>();

function remembered(source: object, draw: () => OffscreenCanvas): OffscreenCanvas {
  if (!pictures.has(source)) pictures.set(source, draw());
  return pictures.get(source)!;
}

export function pictureOf(raster: Raster<Uint8Array>): OffscreenCanvas {
  return remembered(raster, () => toCanvas(raster));
}

export function depthPicture({ nearness }: OpenFrame): OffscreenCanvas | undefined {
  return nearness && remembered(nearness, () => toCanvas(colourise(nearness)));
}
