import { COLOUR_MAPS, colourTable } from '../../core/colour-maps';
import type { ColourMap } from '../../core/colour-maps';
import { emptyField } from '../../core/raster';
import type { Colour, Field } from '../../core/raster';

const SAMPLES = 400;
/** The mean distance from a colour map that JPEG and other programs' versions of the map can explain. */
const TOLERANCE = 14;
const BLACK = 3;

function nearestEntry(table: Uint8Array, data: Uint8Array, at: number): { level: number; distance: number } {
  let [level, least] = [0, Infinity];
  for (let entry = 0; entry < 256; entry++) {
    const squared =
      (table[3 * entry] - data[at]) ** 2 +
      (table[3 * entry + 1] - data[at + 1]) ** 2 +
      (table[3 * entry + 2] - data[at + 2]) ** 2;
    if (squared < least) [level, least] = [entry, squared];
  }
  return { level, distance: Math.sqrt(least) };
}

function samplePositions({ data }: Colour): number[] {
  const step = 3 * (Math.floor(data.length / 3 / SAMPLES) | 1);
  return Array.from({ length: Math.ceil(data.length / step) }, (_, i) => i * step).filter(
    (at) => data[at] + data[at + 1] + data[at + 2] > BLACK,
  );
}

export function isGrey(image: Colour): boolean {
  const { data } = image;
  const positions = samplePositions(image);
  const tint = positions.reduce(
    (sum, at) => sum + Math.abs(data[at] - data[at + 1]) + Math.abs(data[at + 1] - data[at + 2]),
    0,
  );
  return tint <= 6 * positions.length;
}

/** Turns colours back into positions on the colour map that made them. Black is missing depth. */
export function invertColourMap(image: Colour): { map: ColourMap; levels: Field } {
  const positions = samplePositions(image);
  const { data } = image;
  const fits = COLOUR_MAPS.map((map) => {
    const table = colourTable(map);
    return {
      map,
      table,
      error: positions.reduce((sum, at) => sum + nearestEntry(table, data, at).distance, 0) / positions.length,
    };
  });
  const { map, table, error } = fits.reduce((best, fit) => (fit.error < best.error ? fit : best));
  if (error > TOLERANCE)
    throw new Error(`it is false-colour depth in none of the known colour maps (${COLOUR_MAPS.join(', ')})`);

  const levels = emptyField(image);
  const known = new Map<number, number>();
  for (let i = 0, at = 0; at < data.length; i++, at += 3) {
    const key = (data[at] << 16) | (data[at + 1] << 8) | data[at + 2];
    let level = known.get(key);
    if (level === undefined) {
      const nearest = nearestEntry(table, data, at);
      level = key === 0 || nearest.distance > 5 * TOLERANCE ? NaN : nearest.level;
      known.set(key, level);
    }
    levels.data[i] = level;
  }
  return { map, levels };
}
