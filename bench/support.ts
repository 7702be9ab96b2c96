import { spawnSync } from 'node:child_process';
import { copyFileSync, linkSync, mkdirSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { extname, join } from 'node:path';
import sharp from 'sharp';
import { quantile } from '../core/depth';
import type { Size } from '../core/raster';
import { PACKAGE_ROOT, bundlePath } from '../main/paths';

export const SHARED = join(PACKAGE_ROOT, '..', 'shared');
export const KINECT = join(SHARED, 'data', 'kinect');
export const POTHOLES = join(SHARED, 'data', 'potholes');
export const PYTHON = process.env.BIANET_PYTHON ?? 'python3';
export const CLI = bundlePath('bianet.js');
/** File systems limit how many names a file can have. */
const MOST_LINKS = 20_000;

const root = mkdtempSync(join(tmpdir(), 'bianet-bench-'));
process.env.BIANET_HOME = join(root, 'home');
process.on('exit', () => rmSync(root, { recursive: true, force: true }));

export function scratch(): string {
  return mkdtempSync(join(root, 'case-'));
}

/** A dataset of `count` frames that repeats the files of each role's folder. */
export function repeated(source: string, roles: string[], count: number): string {
  const [folder, originals] = [scratch(), scratch()];
  for (const role of roles) {
    mkdirSync(join(folder, role));
    const names = readdirSync(join(source, role)).sort();
    for (let i = 0; i < count; i++) {
      const name = names[i % names.length];
      const original = join(originals, `${role}-${Math.floor(i / names.length / MOST_LINKS)}-${name}`);
      if (Math.floor(i / names.length) % MOST_LINKS === 0) copyFileSync(join(source, role, name), original);
      linkSync(original, join(folder, role, `${i}${extname(name)}`));
    }
  }
  return folder;
}

/** The first Kinect frames at another size. */
export async function enlarged(size: Size, count: number): Promise<string> {
  const folder = scratch();
  for (const role of ['RGB', 'depth']) {
    mkdirSync(join(folder, role));
    for (const name of readdirSync(join(KINECT, role)).sort().slice(0, count)) {
      await sharp(join(KINECT, role, name))
        .resize({ ...size, fit: 'fill' })
        .toColourspace(role === 'RGB' ? 'srgb' : 'grey16')
        .toFile(join(folder, role, name));
    }
  }
  return folder;
}

/** The whole process is timed, start-up included. */
export function timed(command: string, ...parameters: string[]): { milliseconds: number; output: string } {
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(command, parameters, { encoding: 'utf8', maxBuffer: 2 ** 30 });
  if (status !== 0) throw new Error(stderr);
  return { milliseconds: performance.now() - start, output: stdout };
}

export function bianet(...parameters: string[]): ReturnType<typeof timed> {
  return timed(process.execPath, CLI, ...parameters);
}

export function spread(milliseconds: number[]): string {
  const sorted = milliseconds.toSorted((a, b) => a - b);
  return `median ${quantile(sorted, 0.5).toFixed(1)} ms, 95th percentile ${quantile(sorted, 0.95).toFixed(1)} ms (${sorted.length} times)`;
}
