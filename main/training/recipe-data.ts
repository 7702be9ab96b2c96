import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fitDepthScale, toNearness } from '../../core/depth';
import type { RecipeData } from '../../models/recipe/examples';
import { readImage } from '../codecs/decode';
import { toRawDepth } from '../codecs/depth';
import { loadColour } from '../dataset/load';
import { imagesIn, readSaliency } from '../evaluation/evaluation';
import type { RecipeRequest } from './protocol';

/** DUTS-TR's photographs and masks, and the listed depth maps of NLPR. */
export async function openRecipeData({ photos, depthMaps, depthNames }: RecipeRequest): Promise<RecipeData> {
  const images = [...(await imagesIn(join(photos, 'DUTS-TR-Image')))].sort(([, a], [, b]) => (a < b ? -1 : 1));
  const names = (await readFile(depthNames, 'utf8')).trim().split(/\s+/);
  return {
    photoCount: images.length,
    depthCount: names.length,
    async photo(index) {
      const [stem, path] = images[index];
      const colour = await loadColour(path);
      return { colour, truth: await readSaliency(join(photos, 'DUTS-TR-Mask', `${stem}.png`), colour) };
    },
    async nearness(index) {
      const { values } = await readImage(join(depthMaps, `${names[index]}_Depth.png`), 'numbers', toRawDepth);
      return toNearness(values, fitDepthScale(values, 'near-is-small', true));
    },
  };
}
