import { constants, existsSync } from 'node:fs';
import { access, mkdir, readFile, readdir } from 'node:fs/promises';
import { dirname, join, relative, sep } from 'node:path';
import { lock } from 'proper-lockfile';
import * as z from 'zod';
import type { Mask } from '../../core/raster';
import { reviewSchema } from '../../core/review';
import type { Origin, Review, State } from '../../core/review';
import { encodeMask } from '../codecs/encode';
import { forEachItem } from '../concurrency';
import { keyOf } from '../dataset/dataset';
import type { FrameFiles } from '../dataset/dataset';
import { depthOverrideSchema } from '../dataset/depth-reading';
import { layoutSchema } from '../dataset/roles';
import { WORKSPACE_MARKER } from '../dataset/walk';
import { problemOf, unlessMissing } from '../errors';
import type { Problem } from '../errors';
import { readJson, writeDurably, writeJson } from '../files';
import { isWithin } from '../paths';

const WORKSPACE_FORMAT = 1;

const settingsSchema = z.object({
  format: z.int().default(WORKSPACE_FORMAT),
  layout: layoutSchema.optional(),
  depth: depthOverrideSchema.default({}),
  model: z.string().default('default'),
  learnAsYouGo: z.boolean().default(false),
  lastFrame: z.string().optional(),
});
export type WorkspaceSettings = z.infer<typeof settingsSchema>;

export interface Change {
  /** The revision that the window started from. */
  base: number;
  writer: string;
  state?: State;
  work?: { mask: Mask; origin: Origin };
  tags?: string[];
  seconds?: number;
}

export type SaveResult = { review: Review; conflict: boolean };

const UNREVIEWED = reviewSchema.parse({});
/** A lock that a killed process left behind is taken over after two seconds. */
const LOCKING = {
  realpath: false,
  stale: 2000,
  update: 1000,
  onCompromised: (): void => {},
  retries: { retries: 60, minTimeout: 10, maxTimeout: 100 },
};

/** The user's work on one dataset, as plain files named after each frame's colour image. */
export class Workspace {
  problems: Problem[] = [];
  private readonly reviews = new Map<string, Review>();

  private constructor(
    readonly folder: string,
    public settings: WorkspaceSettings,
  ) {}

  /** Creates nothing. */
  static async open(folder: string): Promise<Workspace> {
    const marker = join(folder, WORKSPACE_MARKER);
    const { format = WORKSPACE_FORMAT } = (await readJson(marker, z.object({ format: z.int() }))) ?? {};
    if (format > WORKSPACE_FORMAT)
      throw new Error(`The workspace in ${folder} has format ${format}, which needs a newer version of BiANet Studio`);
    const workspace = new Workspace(folder, (await readJson(marker, settingsSchema)) ?? settingsSchema.parse({}));
    await workspace.refreshAll();
    return workspace;
  }

  reviewOf({ key }: FrameFiles): Review {
    return this.reviews.get(key) ?? UNREVIEWED;
  }

  /** Reads a frame's review again, since another process may have changed it. */
  async refresh(frame: Pick<FrameFiles, 'colour' | 'key'>): Promise<Review> {
    const review = (await readJson(this.pathOf('reviews', frame, '.json'), reviewSchema)) ?? UNREVIEWED;
    this.reviews.set(frame.key, review);
    return review;
  }

  async refreshAll(): Promise<void> {
    const names = (await unlessMissing(readdir(join(this.folder, 'reviews'), { recursive: true }))) ?? [];
    const colours = names
      .filter((name) => name.endsWith('.json'))
      .map((name) => name.slice(0, -'.json'.length).replaceAll(sep, '/'));
    const problems: Problem[] = [];
    await forEachItem(colours, 16, async (colour) => {
      await this.refresh({ colour, key: keyOf(colour) }).catch((error: unknown) =>
        problems.push(problemOf(error, colour)),
      );
    });
    this.problems = problems;
  }

  /** The mask as the user last left it, if they ever saved one. */
  workingMaskOf(frame: FrameFiles): string | undefined {
    const path = this.pathOf('masks', frame, '.png');
    return existsSync(path) ? path : undefined;
  }

  acceptedMaskOf(frame: FrameFiles, revision: number): string {
    return this.pathOf('accepted', frame, `.${revision}.png`);
  }

  async create(): Promise<void> {
    if (!existsSync(join(this.folder, WORKSPACE_MARKER)))
      await writeJson(join(this.folder, WORKSPACE_MARKER), this.settings);
  }

  async configure(change: Partial<WorkspaceSettings>): Promise<void> {
    const marker = join(this.folder, WORKSPACE_MARKER);
    this.settings = { ...this.settings, ...change };
    await this.locked(marker, async () =>
      writeJson(marker, { ...((await readJson(marker, settingsSchema)) ?? this.settings), ...change }),
    );
  }

  async save(frame: FrameFiles, change: Change): Promise<SaveResult> {
    const png = change.work && (await encodeMask(change.work.mask));
    const reviewPath = this.pathOf('reviews', frame, '.json');
    await this.create();
    return this.locked(reviewPath, async () => {
      const before = await this.refresh(frame);
      if (before.revision !== change.base && before.writer !== change.writer) return { review: before, conflict: true };
      const review: Review = {
        ...before,
        revision: before.revision + 1,
        writer: change.writer,
        state: change.state ?? before.state,
        origin: change.work?.origin ?? before.origin,
        tags: change.tags ?? before.tags,
        seconds: change.seconds ?? before.seconds,
      };
      // An edit that was undone leaves the frame accepted.
      const last = before.accepted.at(-1);
      if (
        review.state === 'edited' &&
        last &&
        png?.equals((await unlessMissing(readFile(this.acceptedMaskOf(frame, last.revision)))) ?? Buffer.of())
      )
        review.state = 'accepted';
      const writeMask = async (): Promise<void> => png && writeDurably(this.pathOf('masks', frame, '.png'), png);
      // The order makes a crash harmless: a frame never counts as accepted with a mask that was not.
      if (change.state === 'accepted') {
        if (!png || !change.work) throw new Error('A frame cannot be accepted without its mask');
        review.accepted = [
          ...before.accepted,
          { revision: review.revision, at: new Date().toISOString(), origin: change.work.origin },
        ];
        await writeDurably(this.acceptedMaskOf(frame, review.revision), png);
      }
      if (review.state === 'accepted') {
        await writeMask();
        await writeJson(reviewPath, review);
      } else {
        await writeJson(reviewPath, review);
        await writeMask();
      }
      this.reviews.set(frame.key, review);
      return { review, conflict: false };
    });
  }

  /** Carries on in a new folder, with all the work so far. */
  async copyTo(folder: string): Promise<Workspace> {
    if (isWithin(this.folder, folder)) throw new Error('The new place must lie outside the present workspace');
    if ((await unlessMissing(readdir(folder)))?.length) throw new Error(`${folder} is not empty`);
    // File by file, because a copied folder would keep the permissions that made the old place unusable.
    for (const entry of existsSync(this.folder)
      ? await readdir(this.folder, { recursive: true, withFileTypes: true })
      : []) {
      const path = join(entry.parentPath, entry.name);
      if (entry.isFile() && !isWithin(join(this.folder, 'predictions'), path))
        await writeDurably(join(folder, relative(this.folder, path)), await readFile(path));
    }
    await writeJson(join(folder, WORKSPACE_MARKER), this.settings);
    return Workspace.open(folder);
  }

  private pathOf(kind: string, { colour }: Pick<FrameFiles, 'colour'>, suffix: string): string {
    return join(this.folder, kind, colour.normalize() + suffix);
  }

  private async locked<Result>(path: string, action: () => Promise<Result>): Promise<Result> {
    await mkdir(dirname(path), { recursive: true });
    await access(dirname(path), constants.W_OK);
    const release = await lock(path, LOCKING);
    try {
      return await action();
    } finally {
      await release().catch(() => {});
    }
  }
}
