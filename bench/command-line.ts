import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { meanDifference } from '../core/raster';
import { imagesIn, readSaliency } from '../main/evaluation/evaluation';
import { PYTHON, SHARED, bianet, enlarged, repeated, scratch, timed } from './support';

const SOD = join(SHARED, 'data', 'sod');

const PYSOD_METRICS = `
import sys, warnings, cv2, py_sod_metrics as m
from pathlib import Path
warnings.simplefilter('ignore')
metrics = m.Smeasure(), m.Fmeasure(), m.Emeasure(), m.WeightedFmeasure(), m.MAE()
for path in Path(sys.argv[1], 'gt').iterdir():
    pair = [cv2.imread(str(Path(sys.argv[1], role, path.name)), 0) for role in ('pred', 'gt')]
    for metric in metrics: metric.step(*pair)
for metric in metrics: metric.get_results()`;

async function meanGreyGap(ours: string, theirs: string): Promise<number> {
  const gaps: number[] = [];
  for (const [id, path] of await imagesIn(theirs)) {
    const [a, b] = await Promise.all([readSaliency(path), readSaliency(join(ours, `${id}.png`))]);
    gaps.push(meanDifference(a, b));
  }
  return gaps.reduce((sum, gap) => sum + gap) / gaps.length;
}

/** Our times include start-up. The baseline reports its own, which does not. */
export async function predict(): Promise<void> {
  const [checkpoint, vgg] = ['vgg16.pth', 'vgg16.safetensors'].map((name) => join(scratch(), name));
  const reference = (name: string): string => join(SHARED, 'reference', name);
  timed(PYTHON, '-B', reference('checkpoint.py'), reference('vgg16.json'), checkpoint);
  bianet('model', 'import', checkpoint, '--out', vgg);
  const cases: [label: string, folder: string, withVgg: boolean][] = [
    ['30 frames', SOD, false],
    ['120 frames', repeated(SOD, ['RGB', 'depth'], 120), true],
    ['24 frames of 12 megapixels', await enlarged({ width: 4000, height: 3000 }, 24), false],
  ];
  for (const [label, folder, withVgg] of cases) {
    const theirs = scratch();
    const baseline = Number(timed(PYTHON, '-B', reference('baseline.py'), checkpoint, folder, theirs).output);
    console.log(`${label}, PyTorch baseline: ${baseline} ms a frame`);
    const time = (name: string, frames: string, ...options: string[]): string => {
      const out = scratch();
      const perFrame =
        bianet('predict', frames, '--out', out, '--device', 'cpu', ...options).milliseconds / readdirSync(out).length;
      console.log(`  ${name}: ${perFrame.toFixed(1)} ms a frame, ${(baseline / perFrame).toFixed(2)}× the baseline`);
      return out;
    };
    time('default model', folder);
    if (!withVgg) continue;
    time('default model, 600 frames', repeated(SOD, ['RGB', 'depth'], 600));
    const gap = await meanGreyGap(time('VGG-16', folder, '--model', vgg), theirs);
    console.log(`  VGG-16 differs from the baseline by ${gap.toFixed(2)} grey levels`);
  }
}

/** The commands that run no model. */
export function folders(): void {
  const folder = repeated(SOD, ['RGB', 'depth', 'GT'], 2000);
  const seconds = (...parameters: string[]): string => `${(bianet(...parameters).milliseconds / 1000).toFixed(1)} s`;
  console.log(`scan, 20,000 frames: ${seconds('scan', repeated(SOD, ['RGB', 'depth', 'GT'], 20_000), '--json')}`);
  for (const format of ['sod', 'masks', 'coco', 'yolo'])
    console.log(
      `export as ${format}, 2,000 frames: ${seconds('export', folder, '--format', format, '--out', scratch())}`,
    );
}

export function evaluate(): void {
  const folder = repeated(join(SHARED, 'data', 'metrics'), ['pred', 'gt'], 1000);
  const theirs = timed(PYTHON, '-c', PYSOD_METRICS, folder).milliseconds;
  const ours = bianet('eval', '--pred', join(folder, 'pred'), '--gt', join(folder, 'gt'), '--json').milliseconds;
  console.log(
    `1,000 files: PySODMetrics ${(theirs / 1000).toFixed(1)} s, bianet eval ${(ours / 1000).toFixed(1)} s, ${(theirs / ours).toFixed(2)}×`,
  );
}
