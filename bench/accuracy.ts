import { cpSync, mkdirSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import sharp from 'sharp';
import type { Scores } from '../core/metrics/scores';
import { threshold } from '../core/raster';
import { renderScene } from '../core/scene';
import { encodeMask, encodePng } from '../main/codecs/encode';
import { writeWhole } from '../main/files';
import { SHARED, bianet, scratch } from './support';

type Evaluated = Scores & { count: number; frames: (Scores & { id: string })[] };

const data = (name: string): string => join(SHARED, 'data', name);
const json = <Result>(...parameters: string[]): Result => JSON.parse(bianet(...parameters, '--json').output);

function score(label: string, folder: string, masks: string, ...options: string[]): Evaluated {
  const out = scratch();
  bianet('predict', folder, '--out', out, ...options);
  const scores = json<Evaluated>('eval', '--pred', out, '--gt', masks);
  const { count, sMeasure, maxF, mae, iou } = scores;
  console.log(
    `${label} (${count}): S ${sMeasure.toFixed(4)}, max F ${maxF.toFixed(3)}, MAE ${mae.toFixed(3)}, IoU ${iou.toFixed(3)}`,
  );
  return scores;
}

/** Each frame gets the depth of a frame far from it in the list, at its own size. */
async function withShuffledDepth(source: string): Promise<string> {
  const folder = scratch();
  mkdirSync(join(folder, 'depth'));
  cpSync(join(source, 'RGB'), join(folder, 'RGB'), { recursive: true });
  const names = readdirSync(join(source, 'depth')).sort();
  for (const [i, name] of names.entries()) {
    const { width, height } = await sharp(join(source, 'depth', name)).metadata();
    const other = join(source, 'depth', names[(i + (names.length >> 1)) % names.length]);
    await sharp(other)
      .resize({ width, height, fit: 'fill' })
      .toFile(join(folder, 'depth', name));
  }
  return folder;
}

/** Rendered scenes whose colour is a photograph of a road, so that only depth shows the objects. */
async function camouflagedScenes(): Promise<string> {
  const folder = scratch();
  const roads = data('potholes/test/rgb');
  for (const [seed, name] of readdirSync(roads).sort().entries()) {
    const size = { width: 400, height: 300 };
    const { depth, objects } = renderScene(seed, size);
    await writeWhole(join(folder, 'RGB', `${seed}.jpg`), await sharp(join(roads, name)).resize(size).toBuffer());
    await writeWhole(
      join(folder, 'depth', `${seed}.png`),
      await encodePng({ ...size, data: Uint16Array.from(depth.data, (metres) => 1000 * metres) }),
    );
    await writeWhole(join(folder, 'GT', `${seed}.png`), await encodeMask(threshold(objects, 1)));
  }
  return folder;
}

function reportRisk(name: string, { frames }: Evaluated): void {
  const errors = new Map(frames.map(({ id, iou }) => [id, 1 - iou]));
  const ordered = json<{ frames: { id: string }[] }>('triage', data(name)).frames.map(({ id }) => errors.get(id) ?? 0);
  const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
  const share = (values: number[]): string =>
    `${((100 * sum(values.slice(0, Math.round(values.length / 5)))) / sum(values)).toFixed(1)}%`;
  console.log(
    `${name}: the riskiest fifth holds ${share(ordered)} of the error; the worst fifth holds ${share(ordered.toSorted((a, b) => b - a))}`,
  );
}

export async function accuracy(): Promise<void> {
  const [sod, masks] = [data('sod'), data('sod/GT')];
  reportRisk('sod', score('sod', sod, masks));
  score('sod without depth', sod, masks, '--no-depth');
  score('sod with inverted depth', sod, masks, '--polarity', 'near-is-small');
  score('sod with shuffled depth', await withShuffledDepth(sod), masks);
  reportRisk('duts-val', score('duts-val', data('duts-val'), data('duts-val/GT')));
  score('tabletop', data('tabletop'), data('tabletop/mask'));
  const camouflaged = await camouflagedScenes();
  score('only depth shows the object', camouflaged, join(camouflaged, 'GT'));
}

export function clicks(): void {
  for (const name of ['sod', 'tabletop']) {
    for (const options of [[], ['--no-depth'], ['--from-empty']])
      console.log(`${[name, ...options].join(' ')}: ${bianet('simulate', data(name), ...options).output.trim()}`);
  }
}

export function tuning(): void {
  const [model, test] = [join(scratch(), 'tuned.safetensors'), data('potholes/test')];
  score('potholes before', test, join(test, 'label'));
  console.log(
    `fine-tuning took ${(bianet('train', data('potholes/train'), '--out', model).milliseconds / 1000).toFixed(0)} s`,
  );
  score('potholes after', test, join(test, 'label'), '--model', model);
  for (const folder of [test, data('sod')]) {
    for (const name of ['default', model])
      console.log(
        `${basename(folder)}, ${basename(name)}: ${bianet('simulate', folder, '--model', name, '--from-empty').output.trim()}`,
      );
  }
}
