import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { unlessMissing } from '../errors';
import { DEFAULT_MODEL, homeFolder } from '../paths';
import { Inference } from './inference';

export const MODEL_EXTENSION = '.safetensors';

export interface ModelEntry {
  name: string;
  path: string;
}

export function importedModelsFolder(): string {
  return join(homeFolder(), 'models');
}

/** The shipped model, those tuned in a workspace, and those imported in the app. */
export async function listModels(workspaceFolder?: string): Promise<ModelEntry[]> {
  const folders = [...(workspaceFolder ? [join(workspaceFolder, 'models')] : []), importedModelsFolder()];
  const found = await Promise.all(
    folders.map(async (folder) => {
      const names = ((await unlessMissing(readdir(folder))) ?? []).filter((name) => name.endsWith(MODEL_EXTENSION));
      return names.sort().map((name) => ({ name: basename(name, MODEL_EXTENSION), path: join(folder, name) }));
    }),
  );
  return [{ name: 'default', path: DEFAULT_MODEL }, ...found.flat()];
}

export async function resolveModel(nameOrFile: string, workspaceFolder?: string): Promise<string> {
  const models = await listModels(workspaceFolder);
  const path = models.find(({ name }) => name === nameOrFile)?.path ?? resolve(nameOrFile);
  if (!existsSync(path))
    throw new Error(
      `There is no model file or model named ${nameOrFile}. The names are: ${models.map(({ name }) => name).join(', ')}`,
    );
  return path;
}

/** Converts one of the authors' `.pth` files, in a process that gives its memory back, and names its architecture. */
export function importCheckpoint(file: string, out: string): Promise<string> {
  const inference = new Inference('cpu');
  return inference.run('importCheckpoint', out, { file }).finally(() => inference.stop());
}
