import { basename } from 'node:path';
import { fitDepthScale } from '../../core/depth';
import type { Depth, Frame } from '../../core/frame';
import { blankLike, sameSize } from '../../core/raster';
import type { Colour, Mask, Pixels, Raster, Size } from '../../core/raster';
import { resizeNearest, resizeSmooth } from '../../core/resample';
import { toColour } from '../codecs/colour';
import { openImage, readImage } from '../codecs/decode';
import { toRawDepth } from '../codecs/depth';
import { toMask } from '../codecs/mask';
import { FileError, problemOf } from '../errors';
import type { Problem } from '../errors';
import { cameraOf } from './camera';
import { usualReading } from './depth-reading';
import type { DepthOverride, DepthReadings } from './depth-reading';

/** All that any process needs to load a frame. */
export interface FrameSource {
  colour: string;
  depth?: string;
  readings: DepthReadings;
  override: DepthOverride;
}

/** The size of an upright colour image, and the EXIF orientation that made it so. */
export interface Shape extends Size {
  orientation?: number;
}

export interface LoadedFrame extends Frame {
  colour: Colour & Shape;
  /** Why there is no depth, though the frame has a file for it. */
  problem?: Problem;
}

const SHAPE_TOLERANCE = 0.02;

function sameShape(a: Size, b: Size): boolean {
  return (
    Math.abs((a.width * b.height) / (a.height * b.width) - 1) <=
    Math.max(SHAPE_TOLERANCE, 1 / Math.min(a.width, a.height))
  );
}

/** A depth map or mask that is stored the way the sensor lay needs the colour image's quarter turn too. */
export function needsTurning(size: Size, colour: Shape): boolean {
  if (sameShape(size, colour)) return false;
  if ((colour.orientation ?? 1) >= 5 && sameShape({ width: size.height, height: size.width }, colour)) return true;
  throw new Error(
    `size mismatch: it is ${size.width}×${size.height}, which is not the shape of the colour image's ${colour.width}×${colour.height}`,
  );
}

function turned<Data extends Pixels>(raster: Raster<Data>, orientation = 6): Raster<Data> {
  const { width, height, data } = raster;
  const result = blankLike(raster, { width: height, height: width });
  for (let y = 0; y < width; y++) {
    const column = orientation >= 7 ? width - 1 - y : y;
    for (let x = 0; x < height; x++)
      result.data[y * height + x] =
        data[(orientation === 6 || orientation === 7 ? height - 1 - x : x) * width + column];
  }
  return result;
}

function alignTo<Data extends Pixels>(colour: Shape, raster: Raster<Data>, path: string): Raster<Data> {
  try {
    const upright = needsTurning(raster, colour) ? turned(raster, colour.orientation) : raster;
    return sameSize(upright, colour) ? upright : resizeNearest(upright, colour);
  } catch (cause) {
    throw new FileError(path, cause);
  }
}

export function loadColour(path: string): Promise<Colour & Shape> {
  return readImage(path, 'colour', (image) => ({ ...toColour(image), orientation: image.orientation }));
}

/** From the header where that is enough. */
export async function loadShape(path: string): Promise<Shape> {
  const header = await openImage(path, 'colour')
    .metadata()
    .catch(() => undefined);
  return header ? { ...header.autoOrient, orientation: header.orientation } : loadColour(path);
}

/** Much faster than a full decode where the format can shrink as it loads. */
export async function loadSmallColour(path: string, size: Size): Promise<Colour> {
  const shrinking = openImage(path, 'colour')
    .resize({ ...size, fit: 'fill' })
    .toColourspace('srgb')
    .removeAlpha()
    .raw()
    .toBuffer();
  return shrinking.then(
    (data) => ({ ...size, data }),
    async () => resizeSmooth(await loadColour(path), size),
  );
}

async function loadDepth(
  path: string,
  { readings, override }: FrameSource,
  pendingColour: Promise<Shape>,
): Promise<Depth> {
  const [{ kind, values }, camera, colour] = await Promise.all([
    readImage(path, 'numbers', toRawDepth),
    cameraOf(path),
    pendingColour,
  ]);
  const reading = {
    ...(readings[kind] ?? usualReading(kind, basename(path))),
    ...(camera.metresPerUnit && { polarity: 'near-is-small' as const, metresPerUnit: camera.metresPerUnit }),
  };
  const polarity = override.polarity ?? reading.polarity;
  const eightBit = kind === '8-bit' || kind === 'false colour';
  const zoom = colour.width / values.width;
  const { intrinsics } = camera;
  return {
    values: alignTo(colour, values, path),
    scale: fitDepthScale(values, polarity, !eightBit),
    eightBit,
    metresPerUnit: polarity === 'near-is-small' ? (override.metresPerUnit ?? reading.metresPerUnit) : undefined,
    intrinsics: intrinsics && {
      fx: intrinsics.fx * zoom,
      fy: intrinsics.fy * zoom,
      cx: intrinsics.cx * zoom,
      cy: intrinsics.cy * zoom,
    },
  };
}

/** Fails only where the colour image does. With unusable depth, the frame goes on without it. */
export async function loadFrame(source: FrameSource): Promise<LoadedFrame> {
  const pendingColour = loadColour(source.colour);
  const path = source.depth;
  const pendingDepth = path
    ? loadDepth(path, source, pendingColour).then(
        (depth) => ({ depth }),
        (error: unknown) => ({ problem: problemOf(error, path) }),
      )
    : {};
  return { colour: await pendingColour, ...(await pendingDepth) };
}

/** Joins the files of a mask, at the colour image's size. */
export async function loadMask(paths: string[], colour: Shape): Promise<Mask> {
  const [mask, ...others] = await Promise.all(
    paths.map(async (path) => alignTo(colour, await readImage(path, 'numbers', toMask), path)),
  );
  for (const { data } of others) for (let i = 0; i < data.length; i++) mask.data[i] |= data[i];
  return mask;
}
