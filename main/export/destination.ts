import { existsSync } from 'node:fs';
import { lstat, mkdir, readFile, readdir, rename, rm, rmdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import { EXPORT_MARKER, UNFINISHED_MARKER } from '../dataset/walk';
import { unlessMissing } from '../errors';
import { digest, readJson, writeJson } from '../files';
import { isWithin } from '../paths';

const STAGING = '.bianet-staging';
const ledgerSchema = z.object({ files: z.array(z.tuple([z.string(), z.string()])) });

/**
 * A folder that an export is written to. Files are staged and moved in at the end, and a ledger of their hashes tells
 * the next export which files are its own. Until it is complete, the folder holds a file that says it is not.
 */
export class Destination {
  private readonly written = new Map<string, string>();

  private constructor(
    private readonly folder: string,
    private readonly owned: [path: string, hash: string][],
    private readonly ownedKeys: Set<string>,
    private readonly protectedPaths: Set<string>,
  ) {}

  /** `protectedPaths` are never replaced, not even where an earlier export wrote them. */
  static async open(folder: string, protectedPaths: Set<string>): Promise<Destination> {
    const ledgers = await Promise.all(
      [EXPORT_MARKER, UNFINISHED_MARKER].map((name) => readJson(join(folder, name), ledgerSchema)),
    );
    const owned = ledgers
      .flatMap((ledger) => ledger?.files ?? [])
      .filter(([path]) => isWithin(folder, join(folder, path)));
    await rm(join(folder, STAGING), { recursive: true, force: true });
    return new Destination(folder, owned, new Set(owned.map((entry) => entry.join())), protectedPaths);
  }

  async write(path: string, bytes: string | Uint8Array): Promise<void> {
    const target = join(this.folder, path);
    if ((await unlessMissing(lstat(target))) && !(await this.isOwn(path)))
      throw new Error(`${target} is in the way, and is not from an earlier export. Choose an empty folder`);
    const staged = join(this.folder, STAGING, path);
    await mkdir(dirname(staged), { recursive: true });
    await writeFile(staged, bytes);
    this.written.set(path, digest(bytes));
  }

  async commit(summary: object): Promise<void> {
    const files = [...this.written].sort(([a], [b]) => (a < b ? -1 : 1));
    await writeJson(join(this.folder, UNFINISHED_MARKER), {
      note: 'This export was interrupted. Run it again.',
      files: [...this.owned, ...files],
    });
    await rm(join(this.folder, EXPORT_MARKER), { force: true });
    const emptied = new Set<string>();
    for (const [path] of this.owned) {
      if (this.written.has(path) || !(await this.isOwn(path))) continue;
      await rm(join(this.folder, path));
      for (let parent = dirname(path); parent !== '.'; parent = dirname(parent)) emptied.add(parent);
    }
    for (const parent of new Set(files.map(([path]) => dirname(path))))
      await mkdir(join(this.folder, parent), { recursive: true });
    for (const [path] of files) await rename(join(this.folder, STAGING, path), join(this.folder, path));
    for (const parent of [...emptied].sort().reverse())
      if ((await readdir(join(this.folder, parent))).length === 0) await rmdir(join(this.folder, parent));
    await this.discard();
    await writeJson(join(this.folder, EXPORT_MARKER), { ...summary, files });
    await rm(join(this.folder, UNFINISHED_MARKER));
  }

  discard(): Promise<void> {
    return rm(join(this.folder, STAGING), { recursive: true, force: true });
  }

  private async isOwn(path: string): Promise<boolean> {
    const target = join(this.folder, path);
    return (
      this.owned.length > 0 &&
      !this.protectedPaths.has(target) &&
      existsSync(target) &&
      this.ownedKeys.has([path, digest(await readFile(target))].join())
    );
  }
}
