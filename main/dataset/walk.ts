import type { Dirent } from 'node:fs';
import { readdir, realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { LIMITS } from '../../core/review';
import { FileError, problemOf } from '../errors';
import type { Problem } from '../errors';
import { digest } from '../files';
import { isWithin } from '../paths';

export const WORKSPACE_MARKER = 'bianet-workspace.json';
export const EXPORT_MARKER = 'bianet-export.json';
export const UNFINISHED_MARKER = 'EXPORT-INCOMPLETE.json';
export const WORKSPACE_FOLDER = 'bianet-workspace';

/** The more precise formats come first, and win where one image is there twice. */
export const EXTENSIONS = [
  'npy',
  'exr',
  'pfm',
  'tiff',
  'tif',
  'raw',
  'pgm',
  'png',
  'ppm',
  'pnm',
  'bmp',
  'webp',
  'avif',
  'jpg',
  'jpeg',
  'jfif',
  'gif',
  'heic',
];
const IMAGE = new RegExp(`\\.(${EXTENSIONS.join('|')})$`, 'i');
const JUNK = /^(\.|__MACOSX$|@eaDir$|\$RECYCLE\.BIN$|System Volume Information$|node_modules$|__pycache__$)/;
const MOST_FILES = 5 * LIMITS.frames;

export interface Folder {
  /** From the root, with forward slashes. The root's is empty. */
  path: string;
  images: string[];
  modified: number;
  /** A hash of the names that matter. */
  listing: string;
}

function isOfInterest(entry: Dirent): boolean {
  return !JUNK.test(entry.name) && entry.name !== WORKSPACE_FOLDER && (!entry.isFile() || IMAGE.test(entry.name));
}

function listingOf(entries: Dirent[]): string {
  return digest(
    entries
      .filter(isOfInterest)
      .map(({ name }) => name)
      .join('/'),
  );
}

/** Whether images or folders were added or removed since the walk. */
export async function hasChanged(root: string, folders: Omit<Folder, 'images'>[]): Promise<boolean> {
  try {
    for (const folder of folders) {
      const path = join(root, folder.path);
      const { mtimeMs } = await stat(path);
      if (mtimeMs !== folder.modified && listingOf(await readdir(path, { withFileTypes: true })) !== folder.listing)
        return true;
      folder.modified = mtimeMs;
    }
    return false;
  } catch {
    return true;
  }
}

export function isImageName(name: string): boolean {
  return IMAGE.test(name) && !JUNK.test(name);
}

export function joinRelative(folder: string, name: string): string {
  return folder ? `${folder}/${name}` : name;
}

/** Lists the images below a folder. It follows links, but not in circles, and skips our own workspaces and exports. */
export async function walk(root: string): Promise<{ folders: Folder[]; problems: Problem[] }> {
  const folders: Folder[] = [];
  const problems: Problem[] = [];
  const visited = new Set<string>();
  const links: { path: string; parent: string }[] = [];
  let files = 0;

  const visit = async (path: string, real: string): Promise<void> => {
    if (visited.has(real)) return;
    visited.add(real);
    const { mtimeMs } = await stat(real);
    const entries = await readdir(real, { withFileTypes: true });
    if (
      path &&
      entries.some(({ name }) => name === WORKSPACE_MARKER || name === EXPORT_MARKER || name === UNFINISHED_MARKER)
    )
      return;
    const folder: Folder = { path, images: [], modified: mtimeMs, listing: listingOf(entries) };
    folders.push(folder);
    for (const entry of entries.filter(isOfInterest)) {
      const { name } = entry;
      if (entry.isDirectory())
        await guarded(joinRelative(path, name), () => visit(joinRelative(path, name), join(real, name)));
      else if (IMAGE.test(name) && (entry.isFile() || entry.isSymbolicLink())) folder.images.push(name);
      else if (entry.isSymbolicLink()) links.push({ path: joinRelative(path, name), parent: real });
    }
    files += folder.images.length;
    if (files > MOST_FILES)
      throw new RangeError(`${root} holds more than the limit of ${MOST_FILES.toLocaleString('en')} image files`);
  };
  const guarded = (path: string, action: () => Promise<void>): Promise<void> =>
    action().catch((error: unknown) => {
      if (error instanceof RangeError) throw error;
      problems.push({ ...problemOf(error, path), path: join(root, path) });
    });

  await visit('', await realpath(root).catch((error: unknown) => Promise.reject(new FileError(root, error))));
  // Links come last, so that a folder that is there in its own right keeps its own name.
  for (const { path, parent } of links) {
    await guarded(path, async () => {
      const target = await realpath(join(root, path));
      if (isWithin(target, parent))
        throw new Error('it links back to a folder that contains it, so it was not followed');
      if ((await stat(target)).isDirectory()) await visit(path, target);
    });
  }
  return { folders, problems };
}
