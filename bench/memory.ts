import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { untilText, withApp } from './running-app';
import { KINECT, repeated } from './support';

const [FRAMES, PARTS] = [2000, 5];

/** Proportional set size, so that shared libraries count once. Linux only. */
export function megabytesOf(pid: number): number {
  return Number(/Pss:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))?.[1] ?? 0) / 1024;
}

function megabytesBelow(pid: number): number {
  const processes = execFileSync('ps', ['-eo', 'pid,ppid,comm'], { encoding: 'utf8' })
    .split('\n')
    .map((line) => line.trim().split(/\s+/));
  const sumBelow = (ancestor: number): number =>
    processes
      .filter(([, parent, name]) => Number(parent) === ancestor && name !== 'ps' && name !== 'esbuild')
      .reduce((sum, [child]) => sum + megabytesOf(Number(child)) + sumBelow(Number(child)), 0);
  return sumBelow(pid);
}

function reportPeaks(label: string, samples: number[]): void {
  const peaks = Array.from({ length: PARTS }, (_, part) =>
    Math.max(...samples.slice((part * samples.length) / PARTS, ((part + 1) * samples.length) / PARTS)).toFixed(0),
  );
  console.log(`${label}, the peak of each fifth: ${peaks.join(', ')} MB`);
}

/** Accepts every frame, and clicks on every fifth. */
export function memory(): Promise<void> {
  return withApp(repeated(KINECT, ['RGB', 'depth'], FRAMES + 1), async ({ page }) => {
    const samples: number[] = [];
    for (let frame = 0; frame < FRAMES; frame++) {
      await untilText(page, 'By the model');
      if (frame % 5 === 0) await page.mouse.click(730, 450, { button: 'right' });
      await page.keyboard.press('Enter');
      await page.getByRole('img', { name: `Colour of ${frame + 1}`, exact: true }).waitFor();
      if (frame % 20 === 0) samples.push(megabytesBelow(process.pid));
    }
    reportPeaks(`service, worker and Chromium over ${FRAMES} frames`, samples);
  });
}
