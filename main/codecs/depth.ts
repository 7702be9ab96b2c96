import { emptyField } from '../../core/raster';
import type { Field } from '../../core/raster';
import { toColour } from './colour';
import { hasAlpha } from './decoded';
import type { Decoded } from './decoded';
import { invertColourMap, isGrey } from './false-colour';

export type DepthKind = '8-bit' | '16-bit' | 'float' | 'false colour';

export interface RawDepth {
  kind: DepthKind;
  /** NaN where depth is missing. */
  values: Field;
}

/** Renderers write the largest half float, or more, where a ray hits nothing. */
const NO_SURFACE = 65504;

/** In 8 bits, 0 is a real level where the levels next to it occur too, and marks holes where it stands alone. */
function zeroIsHole(values: Float32Array): boolean {
  return !values.some((value) => value > 0 && value <= 12) && values.some((value) => value > 0 && value < 255);
}

function markMissing(values: Float32Array, kind: DepthKind): void {
  if (kind === 'float') {
    let balance = 0;
    for (let i = 0; i < values.length; i += 7) balance += Math.sign(values[i]) || 0;
    // Some renderers look down the negative axis. Elsewhere, negative values mark holes.
    const sign =
      balance < 0 && values.some((value) => value < 0 && value !== -1 && value > -NO_SURFACE && value % 1 !== 0)
        ? -1
        : 1;
    for (let i = 0; i < values.length; i++) {
      const value = sign * values[i];
      values[i] = value > 0 && value < NO_SURFACE ? value : NaN;
    }
  } else if (kind === '16-bit' || zeroIsHole(values)) {
    for (let i = 0; i < values.length; i++) if (values[i] === 0 || values[i] === 65535) values[i] = NaN;
  }
}

export function toRawDepth(image: Decoded): RawDepth {
  const { data, channels } = image;
  let kind: DepthKind = data instanceof Uint8Array ? '8-bit' : data instanceof Uint16Array ? '16-bit' : 'float';
  let values = emptyField(image);
  if (kind === '8-bit' && channels >= 3 && !isGrey(toColour(image))) {
    [kind, values] = ['false colour', invertColourMap(toColour(image)).levels];
  } else {
    if (channels === 1) values.data.set(data);
    else for (let i = 0; i < values.data.length; i++) values.data[i] = data[i * channels];
    markMissing(values.data, kind);
  }
  if (hasAlpha(image) && data.some((value, i) => value > 0 && i % channels === channels - 1)) {
    for (let i = 0; i < values.data.length; i++) if (data[(i + 1) * channels - 1] === 0) values.data[i] = NaN;
  }
  return { kind, values };
}
