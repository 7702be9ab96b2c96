import { emptyMask, threshold } from '../../core/raster';
import type { Mask, Raster } from '../../core/raster';
import { hasAlpha } from './decoded';
import type { Decoded } from './decoded';

type Levels = Raster<Decoded['data']>;

/** JPEG noise on an empty mask stays below this. */
const FAINTEST_LOSSY_MASK = 32;

function range({ data }: Levels): { low: number; high: number } {
  let [low, high] = [Infinity, -Infinity];
  for (let i = 0; i < data.length; i++) {
    if (data[i] < low) low = data[i];
    if (data[i] > high) high = data[i];
  }
  return { low, high };
}

/** The brightest of the given channels. */
function levelsOf({ width, height, channels, data }: Decoded, first: number, count: number): Levels {
  if (channels === 1) return { width, height, data };
  const levels = data.slice(0, width * height).fill(0);
  for (let i = 0; i < levels.length; i++)
    for (let c = first; c < first + count; c++) levels[i] = Math.max(levels[i], data[i * channels + c]);
  return { width, height, data: levels };
}

/** Faint values that form flat areas are the numbers of instances. Those of a soft edge change from pixel to pixel. */
function faintValuesAreFlat({ width, data }: Levels, low: number, half: number): boolean {
  let [faint, flat] = [0, 0];
  for (let i = 0; i < data.length; i++) {
    const value = data[i];
    if (value <= low || value >= half) continue;
    faint++;
    if (value === data[i + 1] && value === data[i + width]) flat++;
  }
  return flat > 0.6 * faint;
}

function cut(levels: Levels, lossy: boolean): Mask {
  const { low, high } = range(levels);
  if (lossy && high < FAINTEST_LOSSY_MASK) return emptyMask(levels);
  if (high - low <= (lossy ? FAINTEST_LOSSY_MASK : 0)) return threshold(levels, Number.MIN_VALUE);
  const fractional = levels.data instanceof Float32Array && high <= 1;
  const half = low === 0 && high > 245 && high <= 255 ? 129 : (low + high) / 2;
  const soft = lossy || fractional || (high - low >= 128 && !faintValuesAreFlat(levels, low, half));
  // A soft edge is cut in the middle, as PySODMetrics does; of instances, all but the lowest value is object.
  return threshold(levels, soft ? half : low + 0.5);
}

/** Reads 0/255, 0/1, palettes, one colour on black, alpha, JPEG and instance numbers alike. */
export function toMask(image: Decoded): Mask {
  const colourChannels = image.channels - Number(hasAlpha(image));
  const colour = levelsOf(image, 0, colourChannels);
  if (!hasAlpha(image)) return cut(colour, Boolean(image.lossy));
  const alpha = levelsOf(image, colourChannels, 1);
  const { low, high } = range(alpha);
  if (high === 0) return emptyMask(image);
  if (low === high) return cut(colour, Boolean(image.lossy));
  const visible = cut(alpha, false);
  // White on black, with a transparent margin: the colours decide. A cut-out photograph has grey levels too.
  const shown = new Set(colour.data.filter((_, i) => visible.data[i]));
  if (shown.size !== 2 || !shown.has(0)) return visible;
  return { ...visible, data: visible.data.map((value, i) => Number(value && colour.data[i] > 0)) };
}
