import { hash } from 'node:crypto';
import { open, readFile, stat } from 'node:fs/promises';
import { writeFile } from 'atomically';
import type * as z from 'zod';
import { FileError, unlessMissing } from './errors';

/** After a crash or a power cut the file holds the old bytes or the new, whole. Missing folders are made. */
export function writeDurably(path: string, bytes: string | Uint8Array): Promise<void> {
  return writeFile(path, bytes, { timeout: 500 });
}

/** Atomic, but does not wait for the disk. For files that can be made again. */
export function writeWhole(path: string, bytes: string | Uint8Array): Promise<void> {
  return writeFile(path, bytes, { timeout: 500, fsync: false });
}

export function writeJson(path: string, value: unknown): Promise<void> {
  return writeDurably(path, JSON.stringify(value, null, 2) + '\n');
}

/** Drops the byte-order mark that Windows editors write. */
export async function readText(path: string): Promise<string> {
  return new TextDecoder().decode(await readFile(path));
}

export async function readJson<Schema extends z.ZodType>(
  path: string,
  schema: Schema,
): Promise<z.infer<Schema> | undefined> {
  const text = await unlessMissing(readText(path));
  try {
    return text === undefined ? undefined : schema.parse(JSON.parse(text));
  } catch {
    throw new FileError(path, 'its contents are damaged');
  }
}

/** Both ends of a file, which tell its format and whether it was cut short. */
export async function readEnds(
  path: string,
  headLength: number,
  tailLength: number,
): Promise<{ head: Buffer; tail: Buffer }> {
  const file = await open(path);
  try {
    const read = async (length: number, position: number): Promise<Buffer> => {
      const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(length), 0, length, position);
      return buffer.subarray(0, bytesRead);
    };
    const head = await read(headLength, 0);
    return {
      head,
      tail:
        head.length < headLength
          ? head.subarray(-tailLength)
          : await read(tailLength, (await file.stat()).size - tailLength),
    };
  } finally {
    await file.close();
  }
}

export function digest(data: string | Uint8Array): string {
  return hash('sha1', data as Buffer).slice(0, 16);
}

/** Changes when any of the files does. */
export async function stampOf(...paths: string[]): Promise<string> {
  const stats = await Promise.all(paths.map((path) => stat(path)));
  return digest(stats.map(({ size, mtimeMs }) => `${size}@${Math.floor(mtimeMs)}`).join());
}
