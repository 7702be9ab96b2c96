import { join } from 'node:path';
import { meanDifference } from '../core/raster';
import { imagesIn, readSaliency } from '../main/evaluation/evaluation';
import { PYTHON, SHARED, bianet, repeated, scratch, timed } from './support';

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
  const [checkpoint, vgg, theirs, ours] = [
    join(scratch(), 'vgg16.pth'),
    join(scratch(), 'vgg16.safetensors'),
    scratch(),
    scratch(),
  ];
  const reference = (name: string): string => join(SHARED, 'reference', name);
  timed(PYTHON, '-B', reference('checkpoint.py'), reference('vgg16.json'), checkpoint);
  bianet('model', 'import', checkpoint, '--out', vgg);
  const [few, many] = [60, 300].map((count) => repeated(SOD, ['RGB', 'depth'], count));
  const baseline = Number(timed(PYTHON, '-B', reference('baseline.py'), checkpoint, few, theirs).output);
  const report = (name: string, perFrame: number): void =>
    console.log(`${name}: ${perFrame.toFixed(1)} ms a frame, ${(baseline / perFrame).toFixed(2)}× the baseline`);
  console.log(`PyTorch baseline: ${baseline} ms a frame`);
  report(
    'default model, 300 frames',
    bianet('predict', many, '--out', scratch(), '--device', 'cpu').milliseconds / 300,
  );
  report('default model, 30 frames', bianet('predict', SOD, '--out', scratch(), '--device', 'cpu').milliseconds / 30);
  report(
    'VGG-16, 60 frames',
    bianet('predict', few, '--out', ours, '--model', vgg, '--device', 'cpu').milliseconds / 60,
  );
  console.log(`VGG-16 differs from the baseline by ${(await meanGreyGap(ours, theirs)).toFixed(3)} grey levels`);
}

export function evaluate(): void {
  const folder = repeated(join(SHARED, 'data', 'metrics'), ['pred', 'gt'], 1000);
  const theirs = timed(PYTHON, '-c', PYSOD_METRICS, folder).milliseconds;
  const ours = bianet('eval', '--pred', join(folder, 'pred'), '--gt', join(folder, 'gt'), '--json').milliseconds;
  console.log(
    `1,000 files: PySODMetrics ${(theirs / 1000).toFixed(1)} s, bianet eval ${(ours / 1000).toFixed(1)} s, ${(theirs / ours).toFixed(2)}×`,
  );
}
