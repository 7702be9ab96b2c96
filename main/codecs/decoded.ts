import { LIMITS } from '../../core/review';
import type { Raster, Size } from '../../core/raster';

/** An image file's own numbers, upright. */
export interface Decoded extends Raster<Uint8Array | Uint16Array | Float32Array> {
  channels: number;
  lossy?: boolean;
  /** The EXIF orientation that was applied. */
  orientation?: number;
}

export const TOO_LARGE = `it is larger than the limit of ${LIMITS.pixels / 1e6} megapixels`;

/** Refuses a header before anything is allocated for it. */
export function checkSize({ width, height }: Size): void {
  if (!(width >= 1 && height >= 1)) throw new Error('its header gives no size');
  if (width * height > LIMITS.pixels) throw new Error(TOO_LARGE);
}

export function viewOf(bytes: Buffer, start: number, length: number): DataView {
  if (start + length > bytes.length) throw new Error('it is cut short');
  return new DataView(bytes.buffer, bytes.byteOffset + start, length);
}

export function hasAlpha({ channels }: Decoded): boolean {
  return channels === 2 || channels === 4;
}
