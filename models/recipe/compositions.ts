import type { Random } from '../../core/random';
import { area, boundingBox, clamp, emptyMask, square, threshold } from '../../core/raster';
import type { Field, Point, Raster, Size } from '../../core/raster';
import { resizeNearest } from '../../core/resample';
import { patternTexture, renderScene } from '../../core/scene';
import type { Texture } from '../../core/scene';
import { STUDIO_SIDE as SIDE } from '../networks/studio';
import { SEGMENT_SIDE } from '../training/segments';
import { objectsOf } from '../training/example';
import { closeFraming, extentOf, looseFraming, viewOf, wideFraming } from '../training/views';
import type { Labelled } from '../training/views';

/** A training picture before it gets its depth. */
export interface Composition extends Labelled {
  kind: 'photo' | 'collage' | 'crowd' | 'pair' | 'close-up' | 'rendered' | 'camouflaged';
  objects: Raster<Uint8Array>;
  /** The objects that others were drawn over, and that therefore cannot be the nearest. */
  hidden?: number[];
  /** Exact disparity, where the picture was rendered. */
  disparity?: Field;
}

export function wholePhoto(photo: Labelled, random: Random): Composition {
  const view = viewOf(photo, random.chance(0.3) ? wideFraming(random, photo) : looseFraming(random), SIDE);
  return { ...view, kind: 'photo', objects: objectsOf(view.truth) };
}

export function closeUp(photo: Labelled, random: Random): Composition {
  const view = viewOf(photo, closeFraming(random, photo), SIDE);
  return { ...view, kind: 'close-up', objects: objectsOf(view.truth) };
}

/** The emptiest of a few crops of a photograph. What is left of its object stays labelled. */
function backgroundOf(photo: Labelled, random: Random, largest: number): Labelled {
  const crops = Array.from({ length: 12 }, () => {
    const zoom = random.between(0.25, largest);
    const framing = {
      centreX: 0.5 + random.around(0.5 - zoom / 2),
      centreY: 0.5 + random.around(0.5 - zoom / 2),
      width: zoom,
      height: zoom,
      angle: 0,
    };
    return { framing, covered: viewOf(photo, framing, 16).truth.data.reduce((sum, value) => sum + value, 0) - zoom };
  });
  return viewOf(photo, crops.reduce((a, b) => (b.covered < a.covered ? b : a)).framing, SIDE);
}

const FIRST_PASTED = 201;
const LAYER_SIZES = { among: [0.3, 0.7], before: [0.6, 0.95], behind: [0.35, 0.9], unseen: [0.3, 0.9] } as const;

/** Of a few places for a box, the one that covers least of a mask. */
function freePlace(truth: Raster<Uint8Array>, { width, height }: Size, tries: number, random: Random): Point {
  const places = Array.from({ length: tries }, () => {
    const box = { x: random.below(SIDE - width), y: random.below(SIDE - height), width, height };
    return { ...box, covered: area(resizeNearest(truth, square(8), box)) };
  });
  return places.reduce((a, b) => (b.covered < a.covered ? b : a));
}

/** Adds a photograph's object to a picture, smaller and somewhere else. An unseen one changes the masks alone. */
function pasteObject(
  target: Composition,
  donor: Labelled,
  label: number,
  layer: keyof typeof LAYER_SIZES,
  random: Random,
): void {
  const [smallest, largest] = LAYER_SIZES[layer];
  const side = Math.round(SIDE * random.between(smallest, largest));
  const cutOut = viewOf(donor, looseFraming(random), side);
  const box = boundingBox(threshold(cutOut.truth));
  if (!box) return;
  const { x: left, y: top } = freePlace(target.truth, box, layer === 'among' ? 1 : 5, random);
  for (let y = 0; y < box.height; y++) {
    for (let x = 0; x < box.width; x++) {
      const from = (box.y + y) * side + box.x + x;
      const to = (top + y) * SIDE + left + x;
      const opacity = (cutOut.truth.data[from] / 255) * (layer === 'behind' ? 1 - target.truth.data[to] / 255 : 1);
      if (!opacity) continue;
      for (let c = 0; layer !== 'unseen' && c < 3; c++)
        target.colour.data[to * 3 + c] += opacity * (cutOut.colour.data[from * 3 + c] - target.colour.data[to * 3 + c]);
      target.truth.data[to] += (cutOut.truth.data[from] / 255) * (255 - target.truth.data[to]);
      if (opacity >= 0.5) target.objects.data[to] = label;
    }
  }
}

/** Several objects, often small, for a click to choose among. */
export function collage(photo: Labelled, donors: Labelled[], random: Random): Composition {
  const view = random.chance(0.5) ? viewOf(photo, wideFraming(random, photo), SIDE) : backgroundOf(photo, random, 0.6);
  const result: Composition = { ...view, kind: 'collage', objects: objectsOf(view.truth) };
  donors
    .slice(0, 1 + random.below(donors.length))
    .forEach((donor, i) => pasteObject(result, donor, FIRST_PASTED + i, 'among', random));
  return result;
}

/** A photograph's object among others, often of its own kind. Narrow objects, such as people, leave room for that. */
export function crowd(photos: Labelled[], random: Random): Composition {
  const [photo, ...donors] = photos.toSorted((a, b) => extentOf(a).width - extentOf(b).width).slice(0, 3);
  const view = viewOf(photo, random.chance(0.7) ? wideFraming(random, photo) : looseFraming(random), SIDE);
  const result: Composition = { ...view, kind: 'crowd', objects: objectsOf(view.truth) };
  const other = (): Labelled => (random.chance(0.5) ? photo : random.pick(donors));
  const upstaged = random.chance(0.35);
  const hidden = upstaged ? [...new Set(result.objects.data)] : [];
  if (upstaged) pasteObject(result, other(), FIRST_PASTED, 'before', random);
  for (let i = random.below(3) + Number(!upstaged); i > 0; i--) {
    pasteObject(result, other(), FIRST_PASTED + i, 'behind', random);
    hidden.push(FIRST_PASTED + i);
  }
  return { ...result, hidden };
}

/** A real pair of colour and depth. Its colour is often washed out, so that depth has to carry the model's own label. */
export function realPair(pair: Labelled, random: Random): Composition {
  const view = viewOf(pair, looseFraming(random), SIDE);
  if (random.chance(0.5)) {
    const [contrast, grey, grain] = [random.between(0.15, 0.6), random.between(10, 140), random.between(2, 16)];
    const { data } = view.colour;
    for (let i = 0; i < data.length; i++)
      data[i] = clamp(grey + (data[i] - grey) * contrast + random.around(grain), 0, 255);
  }
  return { ...view, kind: 'pair', objects: objectsOf(view.truth) };
}

function photoTexture({ colour: { width, height, data } }: Labelled, random: Random): Texture {
  const [zoom, centreX, centreY] = [random.logBetween(0.05, 0.4), random.between(0.3, 0.7), random.between(0.3, 0.7)];
  return (u, v) => {
    const at =
      3 *
      (Math.floor(clamp(centreY + v * zoom, 0, 0.999) * height) * width +
        Math.floor(clamp(centreX + u * zoom, 0, 0.999) * width));
    return [data[at], data[at + 1], data[at + 2]];
  };
}

/** Boxes, tins and balls on a table, wrapped in photographs, with exact depth. */
export function rendered(photos: Labelled[], random: Random): Composition {
  const wrapping = (chooser: Random): Texture =>
    chooser.chance(0.7) ? photoTexture(chooser.pick(photos), chooser) : patternTexture(chooser);
  const { colour, depth, objects } = renderScene(random.below(2 ** 30) + 2 ** 30, square(SIDE), wrapping, wrapping);
  const disparity = resizeNearest(depth, square(SEGMENT_SIDE));
  disparity.data = disparity.data.map((distance) => 1 / distance);
  return {
    kind: 'rendered',
    colour,
    objects,
    disparity,
    truth: { ...objects, data: objects.data.map((label) => (label ? 255 : 0)) },
  };
}

/** An object that wears the background's texture, so that only depth shows it. */
export function camouflaged(photo: Labelled, donors: Labelled[], random: Random): Composition {
  const { colour } = backgroundOf(photo, random, 0.35);
  if (random.chance(0.35)) return { ...rendered(donors, random), colour, kind: 'camouflaged' };
  const result: Composition = { colour, kind: 'camouflaged', truth: emptyMask(colour), objects: emptyMask(colour) };
  pasteObject(result, donors[0], 1, 'unseen', random);
  return result;
}
