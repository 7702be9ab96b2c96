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
import { camouflaged, closeUp, collage, crowd, realPair, rendered, wholePhoto } from './compositions';
import type { Composition } from './compositions';
import { backdropFrom, groundDepth, inventDepth } from './made-up-depth';
import { withBystanders } from './ranking';
import { throughSensor } from './sensor';

/** Photographs with masks and no depth, real depth maps, and real pairs with masks that an earlier model made. */
export interface RecipeData {
  photoCount: number;
  photo(index: number): Promise<Labelled>;
  depthCount: number;
  nearness(index: number): Promise<Field>;
  pairCount: number;
  pair(index: number): Promise<Labelled>;
}

const BATCH = 4;
const BYSTANDER_SHARES: Partial<Record<Composition['kind'], number>> = { crowd: 0.65, photo: 0.5 };

async function compose(data: RecipeData, index: number, random: Random): Promise<Composition> {
  if (data.pairCount > 0 && random.chance(0.06)) return realPair(await data.pair(random.below(data.pairCount)), random);
  const photo = await data.photo(index);
  const donors = (): Promise<Labelled[]> => Promise.all([0, 1].map(() => data.photo(random.below(data.photoCount))));
  const draw = random.next();
  if (draw < 0.22) return crowd([photo, ...(await donors()), ...(await donors())], random);
  if (draw < 0.73) return wholePhoto(photo, random);
  if (draw < 0.81) return closeUp(photo, random);
  if (draw < 0.88) return collage(photo, await donors(), random);
  if (draw < 0.95) return rendered([photo, ...(await donors())], random);
  return camouflaged(photo, await donors(), random);
}

type DepthKind = 'true' | 'missing' | 'foreign' | 'inverted';

/** Depth is often missing, inverted or from another scene, so that bad depth does no harm. */
function drawDepthKind({ kind }: Composition, random: Random): DepthKind {
  if (kind === 'camouflaged' || (kind === 'crowd' && random.chance(0.5))) return 'true';
  const draw = random.next();
  return draw < 0.16 ? 'missing' : draw < 0.26 ? 'foreign' : draw < 0.32 ? 'inverted' : 'true';
}

async function depthFor(
  data: RecipeData,
  picture: Composition,
  depthKind: DepthKind,
  segments: Raster<Uint8Array>,
  random: Random,
): Promise<Field | undefined> {
  const { kind, objects } = picture;
  const backdrop = async (): Promise<Field> => backdropFrom(await data.nearness(random.below(data.depthCount)), random);
  const sense = (ideal: Field): Field =>
    throughSensor(ideal, STUDIO_SIDE, kind === 'camouflaged' || kind === 'rendered', random);
  if (depthKind === 'missing') return undefined;
  if (depthKind === 'foreign') {
    if (random.chance(0.4)) return sense(await backdrop());
    const other = wholePhoto(await data.photo(random.below(data.photoCount)), random);
    return sense(inventDepth(groundDepth(random), other.objects, random));
  }
  const invent = async (): Promise<Field> => {
    if (kind === 'camouflaged') return inventDepth(groundDepth(random), objects, random, { scattered: true });
    if (kind === 'collage')
      return inventDepth(groundDepth(random, random.between(-0.8, 0)), objects, random, { scattered: true });
    const surface = random.chance(0.2)
      ? await backdrop()
      : groundDepth(random, random.between(kind === 'crowd' ? 0.1 : -0.6, 0.7));
    return inventDepth(surface, objects, random, { segments: random.chance(0.9) ? segments : undefined });
  };
  const nearness = picture.nearness ?? sense(picture.disparity ?? (await invent()));
  return depthKind === 'inverted' ? { ...nearness, data: nearness.data.map((value) => 1 - value) } : nearness;
}

async function recipeExample(
  data: RecipeData,
  frozen: Runner<'colour', Tap>,
  index: number,
  random: Random,
): Promise<Example> {
  const composed = await compose(data, index, random);
  const depthKind = drawDepthKind(composed, random);
  const bystanderShare = depthKind === 'true' ? BYSTANDER_SHARES[composed.kind] : undefined;
  const picture = bystanderShare ? withBystanders(composed, bystanderShare, random) : composed;
  const { colour, truth, objects } = picture;
  if (random.chance(0.6)) jitterColour(colour, random);
  const taps = await frozen.run({ colour: writeColour(new Float32Array(colour.data.length), colour) });
  const segments = segment(colour, taps.middle, random);
  const planes = framePlanes(colour, await depthFor(data, picture, depthKind, segments, random));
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
    examples.push(await recipeExample(data, frozen, drawnInEpochs(seen, data.photoCount, seed), random));
  }
  return examples;
}
