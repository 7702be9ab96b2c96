import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fitDepthScale, toNearness } from '../../core/depth';
import { area, threshold } from '../../core/raster';
import type { Field, Saliency } from '../../core/raster';
import type { RecipeData } from '../../models/recipe/examples';
import { readImage } from '../codecs/decode';
import { toRawDepth } from '../codecs/depth';
import { loadColour } from '../dataset/load';
import { imagesIn, readSaliency } from '../evaluation/evaluation';
import type { RecipeRequest } from './protocol';

const PAIR_SIZE = { width: 160, height: 120 };

/** Whether a map has an object, and nearly the same one at a low threshold as at a high one. */
function isConfident(map: Saliency): boolean {
  return area(threshold(map, 200)) > 0.88 * area(threshold(map, 40));
}

/** DUTS-TR's photographs and masks, and the listed frames of NLPR. */
export async function openRecipeData({ photos, pairs, pairNames, pairLabels }: RecipeRequest): Promise<RecipeData> {
  const images = [...(await imagesIn(join(photos, 'DUTS-TR-Image')))].sort(([, a], [, b]) => (a < b ? -1 : 1));
  const names = (await readFile(pairNames, 'utf8')).trim().split(/\s+/);
  const labelled: { name: string; label: string }[] = [];
  for (const name of names) {
    const label = pairLabels && join(pairLabels, `${name}.png`);
    if (label && isConfident(await readSaliency(label, PAIR_SIZE))) labelled.push({ name, label });
  }
  const nearnessOf = async (name: string): Promise<Field> => {
    const { values } = await readImage(join(pairs, 'transToPNG', `${name}_Depth.png`), 'numbers', toRawDepth);
    return toNearness(values, fitDepthScale(values, 'near-is-small', true));
  };
  return {
    photoCount: images.length,
    depthCount: names.length,
    pairCount: labelled.length,
    async photo(index) {
      const [stem, path] = images[index];
      const colour = await loadColour(path);
      return { colour, truth: await readSaliency(join(photos, 'DUTS-TR-Mask', `${stem}.png`), colour) };
    },
    nearness: (index) => nearnessOf(names[index]),
    async pair(index) {
      const { name, label } = labelled[index];
      const colour = await loadColour(join(pairs, 'RGB', `${name}.jpg`));
      const { data } = threshold(await readSaliency(label, colour));
      return { colour, truth: { ...colour, data: data.map((value) => value * 255) }, nearness: await nearnessOf(name) };
    },
  };
}
