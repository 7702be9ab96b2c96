import { findComponents, flood } from '../components';
import type { Frame } from '../frame';
import type { Mark } from '../marks';
import {
  boundingBox,
  boxWithin,
  contains,
  crop,
  emptyMask,
  growBox,
  indexAt,
  maskWhere,
  square,
  threshold,
  wholeBox,
} from '../raster';
import type { Box, Field, Mask, Point, Raster } from '../raster';
import { boxBlur, resizeNearest } from '../resample';
import { forEachPixel, polyline } from '../shapes';
import type { Region } from '../shapes';
import { upsample } from '../upsample';

/** The side of the square in which the network takes hints and answers. */
export const HINT_SIDE = 320;
const GRID = square(HINT_SIDE);
/** A change thinner than this, in the network's pixels, does not carry a correction on along the outline. */
const SLIVER_RADIUS = 1;
const NEAR_MARK = 14;
/** The logit that a mark is raised to, and the tilt's width in the network's pixels. */
const TILT = { sure: 4, narrowest: 3, perGap: 1.6, farthest: 20 };

/** What a user has said about a view, in the network's own pixels. */
export interface Hints {
  /** The mask so far, from 0 to 255. */
  mask: Raster<Uint8Array>;
  marks: Mark[];
}

/** Asks the network for the logits of `view`. */
export type Infer = (view: Box, hints?: Hints) => Promise<Field>;

export interface Canvas {
  mask: Mask;
  pinned: Mask;
  marks: readonly Mark[];
}

function touches(view: Box, { points }: Mark): boolean {
  return points.some((point) => contains(view, point));
}

function hintsFor(mask: Mask, marks: readonly Mark[], view: Box): Hints {
  const toGrid = ({ x, y }: Point): Point => ({
    x: ((x - view.x) * HINT_SIDE) / view.width,
    y: ((y - view.y) * HINT_SIDE) / view.height,
  });
  const coarse = resizeNearest(mask, GRID, view);
  return {
    mask: { ...GRID, data: coarse.data.map((value) => value * 255) },
    marks: marks
      .filter((mark) => touches(view, mark))
      .map(({ adds, points }) => ({ adds, points: points.map(toGrid) })),
  };
}

function distanceOf(cell: number, { x, y }: Point): number {
  const across = (cell % HINT_SIDE) + 0.5 - x;
  const down = Math.floor(cell / HINT_SIDE) + 0.5 - y;
  return Math.sqrt(across * across + down * down);
}

function around(points: Point[], radius: number): Mask {
  const near = emptyMask(GRID);
  for (const region of polyline(GRID, points, radius)) forEachPixel(region, HINT_SIDE, (i) => (near.data[i] = 1));
  return near;
}

/** How far a point lies from the nearest cell that already has the value which its mark asks for, up to `limit`. */
function gapToMask(before: Mask, point: Point, adds: boolean, limit: number): number {
  let gap = limit;
  forEachPixel(polyline(GRID, [point], limit)[0], HINT_SIDE, (i) => {
    if (before.data[i] > 0 === adds) gap = Math.min(gap, distanceOf(i, point));
  });
  return gap;
}

/**
 * The user is right: where the network is not sure of that under the mark, its logits are tilted until it is.
 * People click amid what is wrong, so the tilt is as wide as the mark is far from the outline.
 */
function insist(logits: Field, before: Mask, { points, adds }: Mark): void {
  const sign = adds ? 1 : -1;
  for (const point of points.filter((candidate) => contains(wholeBox(GRID), candidate))) {
    const shortfall = TILT.sure - sign * logits.data[indexAt(GRID, point)];
    if (shortfall <= 0) continue;
    const width = Math.max(TILT.narrowest, TILT.perGap * gapToMask(before, point, adds, TILT.farthest));
    forEachPixel(polyline(GRID, [point], 3 * width)[0], HINT_SIDE, (i) => {
      logits.data[i] += sign * shortfall * Math.exp(-((distanceOf(i, point) / width) ** 2) / 2);
    });
  }
}

/** The cells that a mark may change: the disagreement that hangs together with it, and a margin. */
function reachOf(logits: Field, before: Mask, { points, adds }: Mark): Mask {
  const differs = maskWhere(GRID, (i) => logits.data[i] > 0 === adds && before.data[i] > 0 !== adds);
  const thickness = boxBlur(differs, SLIVER_RADIUS).data;
  const near = around(points, NEAR_MARK).data;
  const agreesWithMark = (i: number): boolean => logits.data[i] > 0 === adds;
  const core = flood(GRID, points, (i) => thickness[i] > 0.7 || (near[i] === 1 && agreesWithMark(i)));
  return threshold(boxBlur(core, 3), 1e-3);
}

/**
 * The pixels that a new mark turns over. They all go the mark's way and hang together with it, and none is
 * brushwork or lies under an earlier mark. `view` is what the network looks at.
 */
export async function correct(frame: Frame, canvas: Canvas, mark: Mark, view: Box, infer: Infer): Promise<Region> {
  const nothing = { box: { x: 0, y: 0, width: 0, height: 0 }, pixels: emptyMask(square(0)) };
  if (!touches(view, mark)) return nothing;
  const hints = hintsFor(canvas.mask, [...canvas.marks, mark], view);
  const placed = hints.marks[hints.marks.length - 1];
  const logits = await infer(view, hints);
  insist(logits, hints.mask, placed);
  const reach = reachOf(logits, hints.mask, placed);
  const cells = boundingBox(reach);
  if (!cells) return nothing;

  const [scaleX, scaleY] = [view.width / HINT_SIDE, view.height / HINT_SIDE];
  const [left, top] = [view.x + cells.x * scaleX, view.y + cells.y * scaleY];
  const right = Math.min(view.x + view.width, left + cells.width * scaleX);
  const box = boxWithin(frame.colour, left, top, right, Math.min(view.y + view.height, top + cells.height * scaleY));
  const saliency = upsample(logits, frame, view, box).data;
  const [before, pinned] = [crop(canvas.mask, box).data, crop(canvas.pinned, box).data];
  const columns = Int32Array.from({ length: box.width }, (_, x) => (box.x + x + 0.5 - view.x) / scaleX);
  const value = Number(mark.adds);
  const pixels = emptyMask(box);
  for (let y = 0, i = 0; y < box.height; y++) {
    const row = Math.floor((box.y + y + 0.5 - view.y) / scaleY) * HINT_SIDE;
    for (let x = 0; x < box.width; x++, i++) {
      if (before[i] !== value && saliency[i] >> 7 === value && !pinned[i] && reach.data[row + columns[x]])
        pixels.data[i] = 1;
    }
  }

  const stamp = ({ points }: Mark, radius: number, set: (index: number) => number): void => {
    const inBox = points.map(({ x, y }) => ({ x: x - box.x, y: y - box.y }));
    for (const region of polyline(box, inBox, radius))
      forEachPixel(region, box.width, (i) => (pixels.data[i] = set(i)));
  };
  for (const earlier of canvas.marks) if (earlier.adds !== mark.adds) stamp(earlier, 1.5, () => 0);
  stamp(mark, 0, (i) => Number(before[i] !== value && !pinned[i]));
  return { box, pixels };
}

/** A box means "the object in here": the auto-mask of a close view, in which that object is the salient one. */
export async function objectInBox(frame: Frame, { pinned }: Canvas, box: Box, infer: Infer): Promise<Region> {
  const view = growBox(box, Math.ceil(0.25 * Math.max(box.width, box.height)), frame.colour);
  const found = threshold(upsample(await infer(view), frame, view, box)).data;
  const byHand = crop(pinned, box).data;
  return { box, pixels: maskWhere(box, (i) => found[i] > byHand[i]) };
}

/** Fits the mask of the frame before to this one. Objects that it does not touch are left out, salient or not. */
export async function carryOver(frame: Frame, previous: Mask, infer: Infer): Promise<Mask> {
  const logits = await infer(wholeBox(frame.colour), hintsFor(previous, [], wholeBox(previous)));
  const fitted = threshold(upsample(logits, frame));
  const labels = findComponents(fitted).labels.data;
  const touched = new Uint8Array(labels.length + 1);
  resizeNearest(previous, fitted).data.forEach((value, i) => (touched[labels[i]] |= value));
  return maskWhere(fitted, (i) => labels[i] > 0 && touched[labels[i]] === 1);
}
