import { fitDepthScale } from './depth';
import type { Frame } from './frame';
import { Random } from './random';
import { emptyField } from './raster';
import type { Colour, Field, Size } from './raster';
import { renderScene } from './scene';
import { forEachPixel, polyline } from './shapes';

const LEAVES = 1500;

function asFrame(colour: Colour, values: Field): Frame {
  return { colour, depth: { values, scale: fitDepthScale(values, 'near-is-small', true), eightBit: false } };
}

export function renderedFrame(seed: number, size: Size): Frame {
  const { colour, depth } = renderScene(seed, size);
  return asFrame(colour, depth);
}

/** Overlapping discs and strokes of every size ("dead leaves"). They have a photograph's contrast at every scale. */
export function clutteredFrame(seed: number, size: Size): Frame {
  const random = new Random(seed);
  const depth = emptyField(size);
  const colour = { ...size, data: new Uint8Array(3 * depth.data.length) };
  for (let leaf = 0; leaf < LEAVES; leaf++) {
    const radius = size.width / 300 / (0.01 + random.next() ** 1.5);
    const start = { x: random.next() * size.width, y: random.next() * size.height };
    const end = { x: start.x + random.around(size.width / 10), y: start.y + random.around(size.width / 10) };
    const [grey, tint] = [random.between(-40, 295), random.logBetween(10, 200)];
    const paint = Uint8ClampedArray.from([0, 1, 2], () => grey + random.around(tint));
    for (const region of polyline(size, [start, end], radius)) {
      forEachPixel(region, size.width, (i) => {
        colour.data.set(paint, 3 * i);
        depth.data[i] = 1 + LEAVES - leaf;
      });
    }
  }
  return asFrame(colour, depth);
}
