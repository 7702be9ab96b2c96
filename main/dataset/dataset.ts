import { join, resolve } from 'node:path';
import { LIMITS } from '../../core/review';
import type { Problem } from '../errors';
import { digest } from '../files';
import { readDepthReadings } from './depth-reading';
import type { DepthOverride, DepthReadings } from './depth-reading';
import type { FrameSource } from './load';
import { groupBy, pair } from './pairing';
import type { Pair } from './pairing';
import { classify } from './roles';
import type { Layout } from './roles';
import { walk } from './walk';
import type { Folder } from './walk';

/** The files of one frame, relative to the dataset's root. */
export interface FrameFiles {
  /** What users see, and what outputs are called. It can change when a file of the same name is added. */
  id: string;
  /** Never changes. */
  key: string;
  scene: string;
  colour: string;
  depth?: string;
  masks: string[];
}

export interface Dataset {
  root: string;
  frames: FrameFiles[];
  problems: Problem[];
  readings: DepthReadings;
  override: DepthOverride;
  folders: (Omit<Folder, 'images'> & { imageCount: number })[];
}

export interface ReadingSettings {
  layout?: Layout;
  depth: DepthOverride;
}

export const naturalOrder = new Intl.Collator('en', { numeric: true }).compare;

export function keyOf(colourPath: string): string {
  return digest(colourPath.normalize());
}

/** The stem where it is unique, else as much of the path as it takes. Letter case does not count, as on most disks. */
function assignIds(pairs: Pair[]): string[] {
  const ids = pairs.map(({ colour }) => colour.stem);
  const widenings = [
    ({ colour }: Pair): string => [colour.scene, colour.stem].filter(Boolean).join('/'),
    ({ colour }: Pair): string => [colour.folder, colour.stem].filter(Boolean).join('/'),
    ({ colour }: Pair): string => `${colour.stem}_${digest(colour.path).slice(0, 8)}`,
  ];
  for (const widen of widenings) {
    const clashes = [...groupBy(ids.keys(), (index) => ids[index].toLowerCase()).values()]
      .filter((group) => group.length > 1)
      .flat();
    if (clashes.length === 0) break;
    for (const index of clashes) ids[index] = widen(pairs[index]).replaceAll('/', '_');
  }
  return ids;
}

/** Finds the frames of a folder. It reads only names and a few depth maps; `audit` looks into the files. */
export async function scanDataset(
  folder: string,
  { layout, depth: override }: ReadingSettings = { depth: {} },
): Promise<Dataset> {
  const root = resolve(folder);
  const walked = await walk(root);
  const { pairs, problems: unpaired } = pair(classify(walked.folders, layout));
  if (pairs.length > LIMITS.frames)
    throw new Error(`${root} holds more than the limit of ${LIMITS.frames.toLocaleString('en')} frames`);
  pairs.sort((a, b) =>
    a.colour.folder === b.colour.folder
      ? naturalOrder(a.colour.stem, b.colour.stem)
      : naturalOrder(a.colour.folder, b.colour.folder),
  );
  const ids = assignIds(pairs);
  const frames = pairs.map(({ colour, depth, masks }, i) => ({
    id: ids[i],
    key: keyOf(colour.path),
    scene: colour.scene,
    colour: colour.path,
    depth: depth?.path,
    masks: masks.map(({ path }) => path).sort(),
  }));
  const depths = frames.flatMap(({ depth }) => depth ?? []);
  const problems = [...walked.problems, ...unpaired.map(({ path, message }) => ({ path: join(root, path), message }))];
  if (frames.length > 0 && depths.length === 0)
    problems.push({ path: root, message: 'no depth maps were found, so masks come from colour alone' });
  const folders = walked.folders.map(({ images, ...folder }) => ({ ...folder, imageCount: images.length }));
  return { root, frames, problems, override, folders, readings: await readDepthReadings(root, depths, override) };
}

export function explainNoFrames({ root, folders }: Dataset): string {
  const images = folders.reduce((sum, { imageCount }) => sum + imageCount, 0);
  const found = images ? `none of its ${images} images is named or placed like a colour image` : 'it holds no images';
  return `No frames in ${root}: ${found}. Looked in it and its subfolders for JPEG, PNG, TIFF, WebP, BMP and PPM files, on their own or in folders such as RGB, color or images, with depth and masks named alike`;
}

export function sourceOf(
  { root, readings, override }: Dataset,
  { colour, depth }: FrameFiles,
  useDepth = true,
): FrameSource {
  return { colour: join(root, colour), depth: depth && useDepth ? join(root, depth) : undefined, readings, override };
}

export function maskPathsOf({ root }: Dataset, { masks }: FrameFiles): string[] {
  return masks.map((path) => join(root, path));
}

export function inputPathsOf({ root, frames }: Dataset): Set<string> {
  return new Set(
    frames.flatMap(({ colour, depth, masks }) => [colour, depth ?? [], masks].flat().map((path) => join(root, path))),
  );
}
