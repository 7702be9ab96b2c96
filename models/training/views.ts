import type { Random } from '../../core/random';
import { boundingBox, clamp, emptyField, emptyMask, square, threshold } from '../../core/raster';
import type { Box, Colour, Field, Raster } from '../../core/raster';
import { resizeNearest } from '../../core/resample';

/** A labelled frame. All three rasters have one size. */
export interface Labelled {
  colour: Colour;
  /** From 0 to 255. */
  truth: Raster<Uint8Array>;
  nearness?: Field;
}

/** The part of a frame that a view shows, in shares of the frame. A negative width mirrors it. */
export interface Framing {
  centreX: number;
  centreY: number;
  width: number;
  height: number;
  angle: number;
}

function mirrored(position: number, length: number): number {
  const inside = Math.abs(position);
  return clamp(inside > length ? 2 * length - inside : inside, 0.5, length - 0.5001) - 0.5;
}

/** Resamples a frame to a square. Beyond its borders, the frame continues mirrored. */
export function viewOf({ colour, truth, nearness }: Labelled, framing: Framing, side: number): Labelled {
  const { width, height } = colour;
  const size = square(side);
  const view = {
    colour: { ...size, data: new Uint8Array(side * side * 3) },
    truth: emptyMask(size),
    nearness: nearness && emptyField(size),
  };
  const [cos, sin] = [Math.cos(framing.angle), Math.sin(framing.angle)];
  for (let y = 0, at = 0; y < side; y++) {
    const down = ((y + 0.5) / side - 0.5) * framing.height * height;
    for (let x = 0; x < side; x++, at++) {
      const across = ((x + 0.5) / side - 0.5) * framing.width * width;
      const sourceX = mirrored(framing.centreX * width + across * cos - down * sin, width);
      const sourceY = mirrored(framing.centreY * height + across * sin + down * cos, height);
      const corner = Math.floor(sourceY) * width + Math.floor(sourceX);
      const right = sourceX - Math.floor(sourceX);
      const below = sourceY - Math.floor(sourceY);
      for (let c = 0; c < 3; c++)
        view.colour.data[at * 3 + c] = blend(colour.data, corner * 3 + c, 3, width * 3, right, below);
      view.truth.data[at] = blend(truth.data, corner, 1, width, right, below);
      if (view.nearness && nearness)
        view.nearness.data[at] = nearness.data[Math.round(sourceY) * width + Math.round(sourceX)];
    }
  }
  return view;
}

function blend(data: Uint8Array, at: number, step: number, line: number, right: number, below: number): number {
  const upper = data[at] + (data[at + step] - data[at]) * right;
  const lower = data[at + line] + (data[at + line + step] - data[at + line]) * right;
  return upper + (lower - upper) * below + 0.5;
}

/** Where the object lies, in shares of the frame. */
export function extentOf({ truth }: Labelled): Box {
  const grid = 48;
  const box = boundingBox(threshold(resizeNearest(truth, square(grid)))) ?? { x: 0, y: 0, ...square(grid) };
  return { x: box.x / grid, y: box.y / grid, width: box.width / grid, height: box.height / grid };
}

/** Nearly the whole frame, as an auto-mask sees it. */
export function looseFraming(random: Random): Framing {
  const zoom = random.between(0.82, 1.04);
  const [width, height] = [0, 1].map(() => Math.min(1, zoom * random.logBetween(0.93, 1.07)));
  return {
    centreX: 0.5 + random.around((1 - width) / 2),
    centreY: 0.5 + random.around((1 - height) / 2),
    width: random.chance(0.5) ? width : -width,
    height,
    angle: zoom < 0.9 && random.chance(0.5) ? random.around(0.15) : 0,
  };
}

/** Makes the object smaller by showing the frame's mirrored surroundings, but never the object's own reflection. */
export function wideFraming(random: Random, frame: Labelled): Framing {
  const { x, y, width, height } = extentOf(frame);
  const [left, right, top, bottom] = [x, 1 - x - width, y, 1 - y - height].map(
    (room) => Math.max(0, room - 0.03) * random.between(0.5, 1),
  );
  const [across, down] = [1 + left + right, 1 + top + bottom];
  return {
    centreX: across / 2 - left,
    centreY: down / 2 - top,
    width: random.chance(0.5) ? across : -across,
    height: down,
    angle: 0,
  };
}

/** A part of the object, as a click sees it when the user has zoomed in. */
export function closeFraming(random: Random, frame: Labelled): Framing {
  const { x, y, width, height } = extentOf(frame);
  const zoom = clamp(Math.max(width, height) * random.between(0.45, 1.3), 0.25, 0.8);
  const centre = (start: number, length: number): number =>
    clamp(start + length * random.between(0.1, 0.9), zoom / 2, 1 - zoom / 2);
  return {
    centreX: centre(x, width),
    centreY: centre(y, height),
    width: random.chance(0.5) ? zoom : -zoom,
    height: zoom,
    angle: 0,
  };
}

/** Changes exposure, white balance and saturation in place. */
export function jitterColour({ data }: Colour, random: Random): void {
  const [gamma, exposure, saturation] = [
    random.logBetween(0.75, 1.3),
    random.between(0.8, 1.15),
    random.between(0.6, 1.25),
  ];
  const curves = [0, 1, 2].map(() => {
    const gain = 255 * exposure * random.between(0.93, 1.07);
    return Float32Array.from({ length: 256 }, (_, level) => gain * (level / 255) ** gamma);
  });
  for (let i = 0; i < data.length; i += 3) {
    const grey = (curves[0][data[i]] + curves[1][data[i + 1]] + curves[2][data[i + 2]]) / 3;
    for (let c = 0; c < 3; c++) data[i + c] = clamp(grey + (curves[c][data[i + c]] - grey) * saturation, 0, 255);
  }
}
