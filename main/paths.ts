import { isAbsolute, join, relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import envPaths from 'env-paths';

/** Both `main/` and the bundles in `dist/` lie one folder below the package's root. */
export const PACKAGE_ROOT = fileURLToPath(new URL('..', import.meta.url));
export const DEFAULT_MODEL = join(PACKAGE_ROOT, 'models', 'default.safetensors');

const userFolders = envPaths('bianet', { suffix: '' });
export const CACHE_FOLDER = userFolders.cache;

/** Settings, imported models, the sample, and the workspaces of read-only datasets. */
export function homeFolder(): string {
  return process.env.BIANET_HOME ?? userFolders.data;
}

export function bundlePath(name: string): string {
  return join(PACKAGE_ROOT, 'dist', name);
}

export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}
