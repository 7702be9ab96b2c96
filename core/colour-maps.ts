import {
  interpolateInferno,
  interpolateMagma,
  interpolatePlasma,
  interpolateSpectral,
  interpolateTurbo,
  interpolateViridis,
} from 'd3-scale-chromatic';
import { rgb } from 'd3-color';
import { clamp } from './raster';
import type { Colour, Field } from './raster';

type Ramp = (position: number) => string;

const jet: Ramp = (position) =>
  `rgb(${[3, 2, 1].map((peak) => Math.round(255 * clamp(1.5 - Math.abs(4 * position - peak), 0, 1))).join()})`;

const RAMPS = {
  jet,
  turbo: interpolateTurbo,
  viridis: interpolateViridis,
  inferno: interpolateInferno,
  magma: interpolateMagma,
  plasma: interpolatePlasma,
  spectral: (position: number) => interpolateSpectral(1 - position),
} satisfies Record<string, Ramp>;
export type ColourMap = keyof typeof RAMPS;
export const COLOUR_MAPS = Object.keys(RAMPS) as ColourMap[];

/** 256 colours, three bytes each. */
export function colourTable(map: ColourMap): Uint8Array {
  return Uint8Array.from(
    Array.from({ length: 256 }, (_, level) => rgb(RAMPS[map](level / 255))).flatMap(({ r, g, b }) => [r, g, b]),
  );
}

/** Shows values from 0 to 1. Missing ones are black. */
export function colourise({ width, height, data }: Field, map: ColourMap = 'turbo'): Colour {
  const table = colourTable(map);
  const pixels = new Uint8Array(data.length * 3);
  for (let i = 0; i < data.length; i++) {
    if (Number.isNaN(data[i])) continue;
    const entry = 3 * Math.round(data[i] * 255);
    pixels[3 * i] = table[entry];
    pixels[3 * i + 1] = table[entry + 1];
    pixels[3 * i + 2] = table[entry + 2];
  }
  return { width, height, data: pixels };
}
