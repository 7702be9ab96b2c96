import * as z from 'zod';

export const EXPORT_FORMATS = ['sod', 'masks', 'coco', 'yolo'] as const;

export const exportOptionsSchema = z.object({
  out: z.string().min(1),
  format: z.enum(EXPORT_FORMATS).default('sod'),
  /** The share of frames that go to `val/`. With 0 there is no split. */
  validation: z.number().min(0).max(0.9).default(0),
  seed: z.int().default(0),
  originalDepth: z.boolean().default(false),
});
export type ExportOptions = z.infer<typeof exportOptionsSchema>;
