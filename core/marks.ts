import { distanceTo } from './distance';
import { boundingBox, emptyMask, maskWhere, paste, crop } from './raster';
import type { Mask, Point } from './raster';

/** What a user tells the model: a click (one point) or a scribble, on the object or off it. */
export interface Mark {
  points: Point[];
  adds: boolean;
}

/** The point of a region that is farthest from its outline and from the image's border. */
export function deepestPoint(region: Mask): (Point & { clearance: number }) | undefined {
  const box = boundingBox(region);
  if (!box) return undefined;
  const framed = emptyMask({ width: box.width + 2, height: box.height + 2 });
  paste(framed, crop(region, box), { x: 1, y: 1 });
  const { squared } = distanceTo(framed, 0);
  let best = 0;
  for (let i = 1; i < squared.length; i++) if (squared[i] > squared[best]) best = i;
  const [x, y] = [best % framed.width, Math.floor(best / framed.width)];
  return { x: box.x + x - 0.5, y: box.y + y - 0.5, clearance: Math.sqrt(squared[best]) };
}

/** The click of the usual simulated annotator: the centre of the largest error. */
export function nextClick(mask: Mask, truth: Mask): (Mark & { clearance: number }) | undefined {
  const missed = deepestPoint(maskWhere(mask, (i) => truth.data[i] > mask.data[i]));
  const stray = deepestPoint(maskWhere(mask, (i) => truth.data[i] < mask.data[i]));
  const worst = missed && missed.clearance >= (stray?.clearance ?? 0) ? missed : stray;
  return worst && { points: [{ x: worst.x, y: worst.y }], adds: worst === missed, clearance: worst.clearance };
}
