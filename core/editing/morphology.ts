import { findComponents } from '../components';
import { distanceTo } from '../distance';
import { area, boundingBox, crop, emptyMask, growBox, maskWhere, paste, threshold } from '../raster';
import type { Mask } from '../raster';
import { boxBlur } from '../resample';

/** Runs an operation that cannot reach farther than `reach` from the object on that part of the image only. */
function nearObject(mask: Mask, reach: number, operation: (part: Mask) => Mask): Mask {
  const result = emptyMask(mask);
  const tight = boundingBox(mask);
  if (!tight) return result;
  const box = growBox(tight, Math.ceil(reach) + 1, mask);
  paste(result, operation(crop(mask, box)), box);
  return result;
}

export function grow(mask: Mask, radius: number): Mask {
  return nearObject(mask, radius, (part) => {
    const { squared } = distanceTo(part, 1);
    return maskWhere(part, (i) => squared[i] <= radius * radius);
  });
}

/** The image's border is no edge of the object, so the mask does not pull away from it. */
export function shrink(mask: Mask, radius: number): Mask {
  return nearObject(mask, 0, (part) => {
    const { squared } = distanceTo(part, 0);
    return maskWhere(part, (i) => squared[i] > radius * radius);
  });
}

export function smooth(mask: Mask, radius: number): Mask {
  return nearObject(mask, 2 * radius, (part) => threshold(boxBlur(boxBlur(part, radius), Math.ceil(radius / 2)), 0.5));
}

export function invert(mask: Mask): Mask {
  return { ...mask, data: mask.data.map((value) => 1 - value) };
}

/** Fills background that the mask encloses. With `onlyWhere`, just the holes in which every pixel passes it. */
export function fillHoles(mask: Mask, onlyWhere?: (index: number) => boolean): Mask {
  const { width, height } = mask;
  const { labels, areas } = findComponents(mask, 0);
  const stays = new Uint8Array(areas.length);
  for (let x = 0; x < width; x++) stays[labels.data[x]] = stays[labels.data[(height - 1) * width + x]] = 1;
  for (let y = 0; y < height; y++) stays[labels.data[y * width]] = stays[labels.data[(y + 1) * width - 1]] = 1;
  if (onlyWhere)
    for (let i = 0; i < mask.data.length; i++) if (!stays[labels.data[i]] && !onlyWhere(i)) stays[labels.data[i]] = 1;
  return maskWhere(mask, (i) => mask.data[i] === 1 || !stays[labels.data[i]]);
}

const SPECK_SHARE = 0.01;

/** Removes islands smaller than a hundredth of the mask. The largest always stays. */
export function removeSpecks(mask: Mask): Mask {
  const { labels, areas } = findComponents(mask);
  const least = Math.min(
    area(mask) * SPECK_SHARE,
    areas.reduce((a, b) => Math.max(a, b)),
  );
  return maskWhere(mask, (i) => mask.data[i] === 1 && areas[labels.data[i]] >= least);
}
