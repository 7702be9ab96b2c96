import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { readCheckpoint } from '../../models/import/checkpoint';
import { decodeSafetensors } from '../../models/safetensors';
import type { Weights } from '../../models/weights';
import { FileError } from '../errors';
import { writeDurably } from '../files';
import { CACHE_FOLDER } from '../paths';

async function download(repository: string): Promise<string> {
  const path = join(CACHE_FOLDER, 'pretrained', `${repository.replace('/', '--')}.safetensors`);
  if (existsSync(path)) return path;
  const response = await fetch(
    `${process.env.HF_ENDPOINT ?? 'https://huggingface.co'}/${repository}/resolve/main/model.safetensors`,
  ).catch(() => undefined);
  if (!response?.ok)
    throw new Error(
      `${repository} could not be downloaded from Hugging Face${response ? ` (${response.status})` : ''}. Give its weights as a file with --backbone`,
    );
  await writeDurably(path, new Uint8Array(await response.arrayBuffer()));
  return path;
}

/** Weights from a `.safetensors` or `.pth` file, or by name from Hugging Face. */
export async function loadPretrained(fileOrName: string): Promise<Weights> {
  const path =
    !existsSync(fileOrName) && /^[\w-]+\/[\w.-]+$/.test(fileOrName) && !/\.(pth?|bin|safetensors)$/.test(fileOrName)
      ? await download(fileOrName)
      : fileOrName;
  try {
    const bytes = await readFile(path);
    return path.endsWith('.safetensors') ? decodeSafetensors(bytes).weights : readCheckpoint(bytes);
  } catch (cause) {
    throw new FileError(path, cause);
  }
}
