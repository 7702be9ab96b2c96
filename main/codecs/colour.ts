import { clamp } from '../../core/raster';
import type { Colour } from '../../core/raster';
import type { Decoded } from './decoded';

export function toColour({ width, height, channels, data }: Decoded): Colour {
  if (channels === 3 && data instanceof Uint8Array) return { width, height, data };
  const fromFloats = data instanceof Float32Array && !data.some((value) => value > 4);
  const scale = data instanceof Uint16Array ? 1 / 257 : fromFloats ? 255 : 1;
  const pixels = new Uint8Array(width * height * 3);
  for (let i = 0; i < width * height; i++) {
    for (let c = 0; c < 3; c++)
      pixels[3 * i + c] = clamp(data[i * channels + (channels < 3 ? 0 : c)] * scale + 0.5, 0, 255);
  }
  return { width, height, data: pixels };
}
