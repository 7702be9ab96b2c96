import { imageSize } from 'image-size';
import { sameSize } from '../../core/raster';
import { readImage } from '../codecs/decode';
import { checkSize } from '../codecs/decoded';
import { toRawDepth } from '../codecs/depth';
import { forEachItem } from '../concurrency';
import type { Progress } from '../concurrency';
import { problemOf } from '../errors';
import type { Problem } from '../errors';
import { readEnds } from '../files';
import { maskPathsOf, sourceOf } from './dataset';
import type { Dataset, FrameFiles } from './dataset';
import { needsTurning } from './load';
import type { Shape } from './load';
import type { Role } from './roles';

/** Up to here every file is decoded. Beyond, PNG and JPEG files that begin and end as they should are trusted. */
const MOST_DECODED_FRAMES = 500;
const PNG_RGB_TYPES = [2, 3, 6];

export interface Audit {
  problems: Problem[];
  /** Files that cannot be used. */
  unusable: Set<string>;
}

async function glance(path: string, role: Role): Promise<Shape | undefined> {
  const { head, tail } = await readEnds(path, 16_384, 12);
  const { width, height, type, orientation = 1 } = imageSize(head);
  const whole = type === 'png' ? tail.includes('IEND') : type === 'jpg' && tail.includes(Buffer.of(0xff, 0xd9));
  if (!whole || (role === 'depth' && type === 'png' && PNG_RGB_TYPES.includes(head[25]))) return undefined;
  checkSize({ width, height });
  return orientation >= 5 ? { width: height, height: width, orientation } : { width, height };
}

function decodeShape(path: string, role: Role): Promise<Shape> {
  return readImage(path, role === 'colour' ? 'colour' : 'numbers', (image) => {
    if (role === 'depth') toRawDepth(image);
    return { width: image.width, height: image.height, orientation: image.orientation };
  });
}

/** Looks into the files of `frames`, and names each that is damaged or does not fit its colour image. */
export async function audit(
  dataset: Dataset,
  frames: FrameFiles[] = dataset.frames,
  progress?: Progress,
  lanes = 8,
): Promise<Audit> {
  const result: Audit = { problems: [], unusable: new Set() };
  const thorough = frames.length <= MOST_DECODED_FRAMES;
  const check = async (path: string, role: Role, colour?: Shape): Promise<Shape | undefined> => {
    try {
      const shape =
        (thorough ? undefined : await glance(path, role).catch(() => undefined)) ?? (await decodeShape(path, role));
      if (colour && !needsTurning(shape, colour) && !sameSize(shape, colour)) {
        result.problems.push({
          path,
          message: `size mismatch: it is resampled from ${shape.width}×${shape.height} to the colour image's ${colour.width}×${colour.height}`,
        });
      }
      return shape;
    } catch (error) {
      result.problems.push(problemOf(error, path));
      result.unusable.add(path);
      return undefined;
    }
  };
  const checkFrame = async (frame: FrameFiles): Promise<void> => {
    const source = sourceOf(dataset, frame);
    const colour = await check(source.colour, 'colour');
    if (source.depth) await check(source.depth, 'depth', colour);
    for (const path of maskPathsOf(dataset, frame)) await check(path, 'mask', colour);
  };
  await forEachItem(frames, lanes, checkFrame, progress);
  result.problems.sort((a, b) => (a.path < b.path ? -1 : 1));
  return result;
}
