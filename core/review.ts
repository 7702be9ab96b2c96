import * as z from 'zod';

export const STATES = ['untouched', 'predicted', 'edited', 'accepted', 'flagged', 'excluded'] as const;
export type State = (typeof STATES)[number];

/** Who made a mask: the dataset's authors, the model alone, or the user. */
export const originSchema = z.enum(['imported', 'model', 'edited']);
export type Origin = z.infer<typeof originSchema>;

/** What the workspace knows about one frame. */
export const reviewSchema = z.object({
  state: z.enum(STATES).default('untouched'),
  /** Counts saves. A save that does not start from the latest is a conflict. */
  revision: z.int().default(0),
  /** The window that saved last. It cannot be in conflict with itself, even if an answer got lost. */
  writer: z.string().default(''),
  /** Of the working mask. Absent until one is saved. */
  origin: originSchema.optional(),
  accepted: z.array(z.object({ revision: z.int(), at: z.string(), origin: originSchema })).default([]),
  tags: z.array(z.string()).default([]),
  seconds: z.number().default(0),
});
export type Review = z.infer<typeof reviewSchema>;

export const LIMITS = { pixels: 100_000_000, frames: 1_000_000, fileBytes: 2 ** 30 } as const;
