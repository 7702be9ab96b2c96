import { checkSize, viewOf } from './decoded';
import type { Decoded } from './decoded';

const HEADER = /^P([2356fF])(?:\s|#.*\n)+(\d+)(?:\s|#.*\n)+(\d+)(?:\s|#.*\n)+([-+\d.eE]+)\s/;

/** PGM and PPM, binary or text, and PFM. */
export function decodeNetpbm(bytes: Buffer): Decoded {
  const match = HEADER.exec(bytes.toString('latin1', 0, 4096));
  if (!match) throw new Error('its header is damaged');
  const kind = match[1];
  const [width, height, scale] = match.slice(2).map(Number);
  checkSize({ width, height });
  const channels = '36F'.includes(kind) ? 3 : 1;
  const [start, count] = [match[0].length, width * height * channels];

  if ('fF'.includes(kind)) {
    // Rows run from the bottom up, and a negative scale means little-endian.
    const view = viewOf(bytes, start, 4 * count);
    const data = new Float32Array(count);
    const line = width * channels;
    for (let y = 0; y < height; y++)
      for (let x = 0; x < line; x++) data[y * line + x] = view.getFloat32(4 * ((height - 1 - y) * line + x), scale < 0);
    return { width, height, channels, data };
  }
  const wide = scale > 255;
  const view = viewOf(bytes, start, '56'.includes(kind) && wide ? 2 * count : count);
  const data = wide ? new Uint16Array(count) : new Uint8Array(count);
  if ('56'.includes(kind)) {
    for (let i = 0; i < count; i++) data[i] = wide ? view.getUint16(2 * i) : view.getUint8(i);
  } else {
    let filled = 0;
    for (const [digits] of bytes.toString('latin1', start).matchAll(/\d+/g)) data[filled++] = Number(digits);
    if (filled < count) throw new Error('it is cut short');
  }
  return { width, height, channels, data };
}
