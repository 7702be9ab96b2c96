import type { Colour, Mask } from './raster';

export type Tint = readonly [red: number, green: number, blue: number];

export const TINTS = {
  mask: [56, 189, 248],
  falsePositive: [255, 77, 109],
  falseNegative: [255, 197, 51],
} as const satisfies Record<string, Tint>;

/** Without a truth, the mask's own tint. With one, errors get theirs. */
export function tintOf(marked: number, actual: number = marked): Tint | undefined {
  if (marked === actual) return marked ? TINTS.mask : undefined;
  return marked ? TINTS.falsePositive : TINTS.falseNegative;
}

export function withOverlay(colour: Colour, mask: Mask, truth?: Mask): Colour {
  const data = Uint8Array.from(colour.data);
  for (let i = 0; i < mask.data.length; i++) {
    const tint = tintOf(mask.data[i], truth?.data[i]);
    const opacity = tint !== TINTS.mask ? 0.8 : truth ? 0.25 : 0.5;
    for (let c = 0; c < 3; c++)
      data[3 * i + c] = tint ? data[3 * i + c] + (tint[c] - data[3 * i + c]) * opacity : data[3 * i + c] * 0.75;
  }
  return { ...colour, data };
}
