import type { Hints } from '../core/editing/smart-mark';
import { clamp, square } from '../core/raster';
import type { Colour, Field } from '../core/raster';
import { boxBlur } from '../core/resample';
import { forEachPixel, polyline } from '../core/shapes';
import { PLANES, STUDIO_SIDE } from './networks/studio';

export const IMAGENET = { mean: [0.485, 0.456, 0.406], deviation: [0.229, 0.224, 0.225] };
const AREA = STUDIO_SIDE ** 2;
const MARK_RADIUS = 5;
const MARK_STRENGTH = 3;
const RELIEF_RADIUS = 8;
const RELIEF_GAIN = 4;

/** Writes normalised red, green and blue planes to the start of `planes`. */
export function writeColour(planes: Float32Array, { data }: Colour): Float32Array {
  const area = data.length / 3;
  for (let channel = 0; channel < 3; channel++) {
    const scale = 1 / (255 * IMAGENET.deviation[channel]);
    const offset = IMAGENET.mean[channel] / IMAGENET.deviation[channel];
    for (let i = 0; i < area; i++) planes[channel * area + i] = data[i * 3 + channel] * scale - offset;
  }
  return planes;
}

/** Nearness, validity and relief. Relief magnifies small steps, such as a box on a table, that the full range hides. */
function writeDepth(planes: Float32Array, nearness: Field): void {
  const [centred, valid, relief] = [0, 1, 2].map((plane) =>
    planes.subarray((PLANES.depth + plane) * AREA, (PLANES.depth + plane + 1) * AREA),
  );
  const { data } = nearness;
  let holes = 0;
  for (let i = 0; i < AREA; i++) {
    if (Number.isNaN(data[i])) holes++;
    else {
      centred[i] = 3 * data[i] - 1.5;
      valid[i] = 1;
    }
  }
  const sums = boxBlur({ ...nearness, data: centred }, RELIEF_RADIUS).data;
  const shares = holes ? boxBlur({ ...nearness, data: valid }, RELIEF_RADIUS).data : valid;
  for (let i = 0; i < AREA; i++)
    if (valid[i]) relief[i] = clamp(RELIEF_GAIN * (centred[i] - sums[i] / shares[i]), -1.5, 1.5);
}

/** The light stream's input for an auto-mask. */
export function framePlanes(colour: Colour, nearness: Field | undefined): Float32Array {
  const planes = writeColour(new Float32Array(PLANES.count * AREA), colour);
  if (nearness) writeDepth(planes, nearness);
  return planes;
}

export function colourPlanes(planes: Float32Array): Float32Array {
  return planes.subarray(0, 3 * AREA);
}

/** The mask's plane is ±1 with hints and 0 without, which is how the network tells a correction from an auto-mask. */
export function withHints(planes: Float32Array, { mask, marks }: Hints): Float32Array {
  const hinted = planes.slice();
  const start = PLANES.hints * AREA;
  for (const { points, adds } of marks) {
    const [own, other] = adds ? [start, start + AREA] : [start + AREA, start];
    for (const region of polyline(square(STUDIO_SIDE), points, MARK_RADIUS)) {
      forEachPixel(region, STUDIO_SIDE, (index) => {
        hinted[own + index] = MARK_STRENGTH;
        hinted[other + index] = 0;
      });
    }
  }
  for (let i = 0; i < AREA; i++) hinted[start + 2 * AREA + i] = mask.data[i] / 127.5 - 1;
  return hinted;
}
