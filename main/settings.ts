import { join } from 'node:path';
import pLimit from 'p-limit';
import * as z from 'zod';
import { readJson, writeJson } from './files';
import { homeFolder } from './paths';

const settingsSchema = z.object({
  recent: z.array(z.string()).default([]),
  /** Workspaces that do not lie in their dataset, by the dataset's path. */
  workspaces: z.record(z.string(), z.string()).default({}),
  /** The fastest device, and the version that found it. */
  device: z.object({ name: z.string(), version: z.string() }).optional(),
});
export type Settings = z.infer<typeof settingsSchema>;

const settingsPath = (): string => join(homeFolder(), 'settings.json');
const inTurn = pLimit(1);

export async function readSettings(): Promise<Settings> {
  return (await readJson(settingsPath(), settingsSchema)) ?? settingsSchema.parse({});
}

export function changeSettings(change: (settings: Settings) => Partial<Settings>): Promise<void> {
  return inTurn(async () => {
    const settings = await readSettings();
    await writeJson(settingsPath(), { ...settings, ...change(settings) });
  });
}
