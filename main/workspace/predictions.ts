import { appendFile, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import type { Saliency } from '../../core/raster';
import { REASONS } from '../../core/risk';
import type { Assessment, Reason } from '../../core/risk';
import { encodePng } from '../codecs/encode';
import { readSaliency } from '../evaluation/evaluation';
import { writeWhole } from '../files';

export type Prediction = Assessment & { saliency: Saliency };

const entrySchema = z.object({
  key: z.string(),
  stamp: z.string(),
  risk: z.number(),
  reasons: z.array(z.enum(Object.keys(REASONS) as Reason[])),
});
type Entry = z.infer<typeof entrySchema>;

function parseEntry(line: string): Entry[] {
  try {
    return [entrySchema.parse(JSON.parse(line))];
  } catch {
    return [];
  }
}

/** One model's predictions. They can be made again, so whatever cannot be read or written is simply absent. */
export class PredictionCache {
  private constructor(
    private readonly folder: string,
    private readonly entries: Map<string, Entry>,
  ) {}

  static async open(folder: string): Promise<PredictionCache> {
    const lines = (await readFile(join(folder, 'index.jsonl'), 'utf8').catch(() => '')).split('\n').filter(Boolean);
    return new PredictionCache(folder, new Map(lines.flatMap(parseEntry).map((entry) => [entry.key, entry])));
  }

  assessmentOf(key: string): Assessment | undefined {
    const entry = this.entries.get(key);
    return entry && { risk: entry.risk, reasons: entry.reasons };
  }

  /** `stamp` describes the frame's files as they are now. */
  async get(key: string, stamp: string): Promise<Prediction | undefined> {
    const entry = this.entries.get(key);
    if (entry?.stamp !== stamp) return undefined;
    return readSaliency(join(this.folder, `${key}.png`)).then(
      (saliency) => ({ saliency, risk: entry.risk, reasons: entry.reasons }),
      () => undefined,
    );
  }

  async put(key: string, stamp: string, { saliency, risk, reasons }: Prediction): Promise<void> {
    const entry = { key, stamp, risk, reasons };
    await writeWhole(join(this.folder, `${key}.png`), await encodePng(saliency))
      .then(() => appendFile(join(this.folder, 'index.jsonl'), `\n${JSON.stringify(entry)}`))
      .catch(() => {});
    this.entries.set(key, entry);
  }
}
