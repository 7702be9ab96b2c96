import type { Mask } from './raster';

/** COCO's run lengths: down each column, starting with a run of background. */
export function columnRuns({ width, height, data }: Mask): number[] {
  const runs = [0];
  for (let x = 0, value = 0; x < width; x++) {
    for (let i = x; i < width * height; i += width) {
      if (data[i] !== value) {
        value = data[i];
        runs.push(0);
      }
      runs[runs.length - 1]++;
    }
  }
  return runs;
}

/** COCO's compressed form: each run less the one two before it, in signed groups of five bits. */
export function compressRuns(runs: number[]): string {
  let text = '';
  runs.forEach((run, i) => {
    let rest = i > 2 ? run - runs[i - 2] : run;
    for (let more = true; more;) {
      const bits = rest & 0x1f;
      rest >>= 5;
      more = rest !== (bits & 0x10 ? -1 : 0);
      text += String.fromCharCode(48 + bits + (more ? 0x20 : 0));
    }
  });
  return text;
}
