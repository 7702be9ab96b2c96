import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import fc from 'fast-check';
import sharp from 'sharp';
import { threshold } from '../../core/raster';
import { renderScene } from '../../core/scene';
import { encodeJpeg, encodeMask, encodePng } from '../../main/codecs/encode';
import { digest } from '../../main/files';
import { PACKAGE_ROOT } from '../../main/paths';

export const SHARED = join(PACKAGE_ROOT, '..', 'shared');
export const hasShared = existsSync(join(SHARED, 'folders'));

const PYTHON = process.env.BIANET_PYTHON ?? 'python3';
export const pythonHas = (modules) => spawnSync(PYTHON, ['-c', `import ${modules}`]).status === 0;

export function python(script, ...parameters) {
  const { status, stdout, stderr } = spawnSync(PYTHON, ['-c', script, ...parameters], {
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  if (status !== 0) throw new Error(stderr);
  return JSON.parse(stdout);
}

export const scratch = () => mkdtempSync(join(process.env.BIANET_TEST_SCRATCH, 'case-'));

export function writeFiles(files, folder = scratch()) {
  for (const [path, bytes] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), bytes);
  }
  return folder;
}

/** Every file below a folder, with a hash of its contents. */
export function snapshot(folder) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return Object.fromEntries(
    files.map(({ parentPath, name }) => [
      relative(folder, join(parentPath, name)),
      digest(readFileSync(join(parentPath, name))),
    ]),
  );
}

export async function readGrey(file) {
  const { data, info } = await sharp(file).toColourspace('b-w').raw().toBuffer({ resolveWithObject: true });
  return { width: info.width, height: info.height, data: new Uint8Array(data) };
}

export const readMask = async (file) => threshold(await readGrey(file));

export function scene(seed, size = { width: 160, height: 120 }) {
  const { colour, depth, objects } = renderScene(seed, size);
  return {
    colour,
    metres: depth,
    millimetres: { ...size, data: Uint16Array.from(depth.data, (value) => value * 1000) },
    mask: threshold(objects, 1),
  };
}

/** Rendered frames `f0`, `f1`, … in `RGB/`, `depth/` and, if asked for, `GT/`. */
export async function makeDataset(count, { masks = false, size = undefined } = {}) {
  const files = {};
  for (let i = 0; i < count; i++) {
    const { colour, millimetres, mask } = scene(i + 1, size);
    files[`RGB/f${i}.jpg`] = await encodeJpeg(colour);
    files[`depth/f${i}.png`] = await encodePng(millimetres);
    if (masks) files[`GT/f${i}.png`] = await encodeMask(mask);
  }
  return writeFiles(files, join(scratch(), 'dataset'));
}

export const anyMask = (side = 12) =>
  fc
    .tuple(fc.integer({ min: 1, max: side }), fc.integer({ min: 1, max: side }))
    .chain(([width, height]) =>
      fc
        .uint8Array({ minLength: width * height, maxLength: width * height, max: 1 })
        .map((data) => ({ width, height, data })),
    );

export const differingPixels = (a, b) =>
  a.data.reduce((sum, value, i) => sum + Number(value !== b.data[i]), Math.abs(a.data.length - b.data.length));
