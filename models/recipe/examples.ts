import { Random } from '../../core/random';
import type { Field, Raster } from '../../core/raster';
import { STUDIO_SIDE } from '../networks/studio';
import type { Tap } from '../networks/studio';
import type { Runner } from '../ops';
import { framePlanes, writeColour } from '../planes';
import { drawnInEpochs } from '../training/example';
import type { Example } from '../training/example';
import { segment } from '../training/segments';
import { jitterColour } from '../training/views';
import type { Labelled } from '../training/views';
import { camouflaged, closeUp, collage, crowd, rendered, wholePhoto } from './compositions';
import type { Composition } from './compositions';
import { backdropFrom, groundDepth, inventDepth } from './made-up-depth';
import { throughSensor } from './sensor';

/** Photographs with masks and no depth, and real depth maps with no masks. */
export interface RecipeData {
  photoCount: number;
  photo(index: number): Promise<Labelled>;
  depthCount: number;
  nearness(index: number): Promise<Field>;
}

const BATCH = 4;
/** Choosing among objects is taught once the network can find them. */
const CROWDS_FROM_STEP = 1750;

async function compose(data: RecipeData, index: number, step: number, random: Random): Promise<Composition> {
  const photo = await data.photo(index);
  const donors = (): Promise<Labelled[]> => Promise.all([0, 1].map(() => data.photo(random.below(data.photoCount))));
  const draw = random.next();
  if (draw < 0.15 && step >= CROWDS_FROM_STEP) return crowd(photo, await donors(), random);
  if (draw < 0.68) return wholePhoto(photo, random);
  if (draw < 0.76) return closeUp(photo, random);
  if (draw < 0.88) return collage(photo, await donors(), random);
  if (draw < 0.95) return rendered([photo, ...(await donors())], random);
  return camouflaged(photo, await donors(), random);
}

/** Depth is often missing, inverted or from another scene, so that bad depth does no harm. */
async function depthFor(
  data: RecipeData,
  picture: Composition,
  segments: Raster<Uint8Array>,
  random: Random,
): Promise<Field | undefined> {
  const realDepth = (): Promise<Field> => data.nearness(random.below(data.depthCount));
  const sense = (ideal: Field): Field =>
    throughSensor(ideal, STUDIO_SIDE, picture.kind === 'camouflaged' || picture.kind === 'rendered', random);
  if (picture.kind === 'camouflaged')
    return sense(picture.disparity ?? inventDepth(groundDepth(random), picture.objects, undefined, random));
  if (random.chance(0.16)) return undefined;
  if (random.chance(0.1)) {
    if (random.chance(0.5)) return sense(backdropFrom(await realDepth(), random));
    const other = wholePhoto(await data.photo(random.below(data.photoCount)), random);
    return sense(inventDepth(groundDepth(random), other.objects, undefined, random));
  }
  const surface = random.chance(0.2) ? backdropFrom(await realDepth(), random) : groundDepth(random);
  const nearness = sense(
    picture.disparity ?? inventDepth(surface, picture.objects, random.chance(0.9) ? segments : undefined, random),
  );
  return random.chance(0.07) ? { ...nearness, data: nearness.data.map((value) => 1 - value) } : nearness;
}

async function recipeExample(
  data: RecipeData,
  frozen: Runner<'colour', Tap>,
  index: number,
  step: number,
  random: Random,
): Promise<Example> {
  const picture = await compose(data, index, step, random);
  const { colour, truth, objects } = picture;
  if (random.chance(0.6)) jitterColour(colour, random);
  const taps = await frozen.run({ colour: writeColour(new Float32Array(colour.data.length), colour) });
  const segments = segment(colour, taps.middle, random);
  const planes = framePlanes(colour, await depthFor(data, picture, segments, random));
  return { planes, taps, truth, objects, segments, closeUp: picture.kind === 'close-up' };
}

/** The examples of one step. `frozen` runs the backbone up to its tuned blocks. */
export async function recipeBatch(
  data: RecipeData,
  frozen: Runner<'colour', Tap>,
  seed: number,
  step: number,
): Promise<Example[]> {
  const random = new Random(seed, step);
  const examples: Example[] = [];
  for (let seen = (step - 1) * BATCH; seen < step * BATCH; seen++) {
    examples.push(await recipeExample(data, frozen, drawnInEpochs(seen, data.photoCount, seed), step, random));
  }
  return examples;
}
