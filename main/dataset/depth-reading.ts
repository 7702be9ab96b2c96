import { fitDepthScale, quantile, sampleValues, toNearness } from '../../core/depth';
import type { Polarity } from '../../core/depth';
import { clamp, square } from '../../core/raster';
import type { Field } from '../../core/raster';
import { resizeNearest } from '../../core/resample';
import * as z from 'zod';
import { readImage } from '../codecs/decode';
import { toRawDepth } from '../codecs/depth';
import type { DepthKind, RawDepth } from '../codecs/depth';
import { groupBy } from './pairing';

/** What the user said about the dataset's depth. Whatever is absent is worked out. */
export const depthOverrideSchema = z.object({
  polarity: z.enum(['near-is-small', 'near-is-large']).optional(),
  metresPerUnit: z.number().positive().optional(),
});
export type DepthOverride = z.infer<typeof depthOverrideSchema>;

export interface DepthReading {
  polarity: Polarity;
  metresPerUnit?: number;
}

/** One reading for each kind of depth file that was seen in the dataset. */
export type DepthReadings = Partial<Record<DepthKind, DepthReading>>;

const SAMPLED_FRAMES = 12;
const SIDE = 64;

/** From -1 to 1: whether values grow towards the floor at the bottom, and on things that stand out from their row. */
function evidenceOfNearIsLarge(depth: Field): number {
  const small = resizeNearest(depth, square(SIDE));
  const { data } = toNearness(small, fitDepthScale(small, 'near-is-large', false));
  let [rising, sloped, raised, standing] = [0, 1e-9, 0, 1e-9];
  for (let y = 0; y < SIDE; y++) {
    const row = data.subarray(y * SIDE, (y + 1) * SIDE);
    const sides = [...row.subarray(0, SIDE / 8), ...row.subarray(-SIDE / 8)]
      .filter((value) => !Number.isNaN(value))
      .sort((a, b) => a - b);
    for (let x = 0; x < SIDE; x++) {
      const slope = data[(y + 3) * SIDE + x] - row[x];
      if (Math.abs(slope) < 0.15) [rising, sloped] = [rising + slope, sloped + Math.abs(slope)];
      const relief = row[x] - quantile(sides, 0.5);
      if (x >= SIDE / 5 && x < SIDE - SIDE / 5 && Math.abs(relief) > 0.1)
        [raised, standing] = [raised + relief, standing + Math.abs(relief)];
    }
  }
  return (rising / (sloped + 2) + raised / (standing + 10)) / 2;
}

/** Cameras write distances, so those need strong evidence to be read otherwise. Stretched maps go either way. */
function prior(kind: DepthKind, largest: number, path: string): number {
  if (/disp|inverse/i.test(path)) return 2;
  if (kind === '8-bit') return 0.1;
  if (
    kind === 'false colour' ||
    largest > 64_000 ||
    /\.pfm$/i.test(path) ||
    (kind === 'float' && Math.abs(largest - 1) < 0.02)
  )
    return 0;
  return -0.6;
}

export function usualReading(kind: DepthKind, path: string): DepthReading {
  return { polarity: prior(kind, 0, path) >= 0 ? 'near-is-large' : 'near-is-small' };
}

function guessUnit(kind: DepthKind, median: number, largest: number, path: string): number | undefined {
  if (kind === '8-bit' || kind === 'false colour' || largest > 64_000) return undefined;
  // The TUM benchmark names frames by time, and counts 5,000 to the metre.
  if (kind === '16-bit' && /(^|\/)1\d{9}\.\d{6}\.png$/.test(path)) return 1 / 5000;
  return kind === 'float' && median < 100 ? 1 : 1 / 1000;
}

/** Works out polarity and units from a few frames, so that all frames are read alike. Paths are relative to `root`. */
export async function readDepthReadings(
  root: string,
  paths: string[],
  override: DepthOverride,
): Promise<DepthReadings> {
  const count = Math.min(SAMPLED_FRAMES, paths.length);
  const sampled = Array.from({ length: count }, (_, i) => paths[Math.floor(((i + 0.5) * paths.length) / count)]);
  const summarise = (
    path: string,
    { kind, values }: RawDepth,
  ): { path: string; kind: DepthKind; evidence: number; sorted: Float32Array } => ({
    path,
    kind,
    evidence: evidenceOfNearIsLarge(values),
    sorted: sampleValues(values),
  });
  // A file that cannot be read is reported when the dataset is checked.
  const outcomes = await Promise.allSettled(
    sampled.map((path) => readImage(`${root}/${path}`, 'numbers', (image) => summarise(path, toRawDepth(image)))),
  );
  const samples = outcomes.flatMap((outcome) =>
    outcome.status === 'fulfilled' && outcome.value.sorted.length ? [outcome.value] : [],
  );
  const readings: DepthReadings = {};
  for (const group of groupBy(samples, ({ kind }) => kind).values()) {
    const [{ kind, path }] = group;
    const typical = (share: number): number =>
      quantile(
        group.map(({ sorted }) => quantile(sorted, share)).sort((a, b) => a - b),
        0.5,
      );
    const evidence = clamp(group.reduce((sum, sample) => sum + sample.evidence, 0) / group.length, -1, 1);
    const polarity =
      override.polarity ?? (evidence + prior(kind, typical(1), path) >= 0 ? 'near-is-large' : 'near-is-small');
    const metresPerUnit =
      polarity === 'near-is-small'
        ? (override.metresPerUnit ?? guessUnit(kind, typical(0.5), typical(1), path))
        : undefined;
    readings[kind] = { polarity, metresPerUnit };
  }
  return readings;
}
