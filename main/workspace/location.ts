import { constants, existsSync } from 'node:fs';
import { access, stat } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { WORKSPACE_FOLDER } from '../dataset/walk';
import { digest } from '../files';
import { homeFolder } from '../paths';
import { changeSettings, readSettings } from '../settings';

/** Where a dataset's workspace is, or will be once there is something to keep. */
export async function workspaceFolderOf(root: string, requested?: string): Promise<string> {
  if (requested) return resolve(requested);
  const remembered = (await readSettings()).workspaces[root];
  if (remembered) return remembered;
  const inside = join(root, WORKSPACE_FOLDER);
  const aside = join(homeFolder(), 'workspaces', `${basename(root)}-${digest(root)}`);
  if (existsSync(aside)) return aside;
  if (existsSync(inside)) return inside;
  return (await isWritable(root).catch(() => false)) ? inside : aside;
}

/** A folder that is marked read-only is left alone, even by a user who could write to it anyway. */
async function isWritable(folder: string): Promise<boolean> {
  await access(folder, constants.W_OK);
  return ((await stat(folder)).mode & 0o222) !== 0;
}

export function rememberWorkspace(root: string, folder: string): Promise<void> {
  return changeSettings(({ workspaces }) => ({ workspaces: { ...workspaces, [root]: folder } }));
}
