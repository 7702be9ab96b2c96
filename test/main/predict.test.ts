import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { existsSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import which from 'which';
import { intersectionOverUnion } from '../../core/raster';
import {
  SHARED,
  hasShared,
  makeDataset,
  readGrey,
  readMask,
  scene,
  scratch,
  snapshot,
  writeFiles,
} from '../support/files';
import { CLI, bianet, bianetJson } from '../support/processes';

const SOFTWARE_VULKAN = '/usr/lib/chromium/vk_swiftshader_icd.json';

test('predict writes a map for each sound frame, names the damaged one, and resumes', async () => {
  const [folder, out] = [await makeDataset(4), scratch()];
  writeFiles({ 'RGB/f3.jpg': 'broken' }, folder);
  const before = snapshot(folder);
  expect(await bianet(['predict', folder, '--out', out])).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('f3.jpg'),
  });
  expect(readdirSync(out)).toEqual(['f0.png', 'f1.png', 'f2.png']);
  for (const i of [0, 1, 2])
    expect(intersectionOverUnion(await readMask(join(out, `f${i}.png`)), scene(i + 1).mask)).toBeGreaterThan(0.85);
  expect(snapshot(folder)).toEqual(before);

  writeFileSync(join(out, 'f1.png'), readFileSync(join(out, 'f1.png')).subarray(0, 300));
  expect(await bianetJson('predict', folder, '--out', out)).toMatchObject({ written: 1, upToDate: 2 });
  expect(await bianetJson('predict', folder, '--out', out, '--no-depth')).toMatchObject({ written: 3, upToDate: 0 });
});

test('predict overwrites neither the dataset nor anyone else’s images', async () => {
  const folder = await makeDataset(1, { masks: true });
  const other = writeFiles({ 'f0.png': readFileSync(join(folder, 'GT/f0.png')) });
  const before = [snapshot(folder), snapshot(other)];
  for (const out of [join(folder, 'GT'), other]) expect((await bianet(['predict', folder, '--out', out])).code).toBe(1);
  expect([snapshot(folder), snapshot(other)]).toEqual(before);
});

test.skipIf(!which.sync('parallel', { nothrow: true }))('shards under GNU parallel make up the whole run', async () => {
  const [folder, whole, sharded] = [await makeDataset(5), scratch(), scratch()];
  await bianetJson('predict', folder, '--out', whole);
  const { stdout } = spawnSync(
    'parallel',
    [
      '--will-cite',
      '--quote',
      process.execPath,
      CLI,
      'predict',
      folder,
      '--out',
      sharded,
      '--json',
      '--shard',
      '{}/3',
      ':::',
      '0',
      '1',
      '2',
    ],
    { encoding: 'utf8' },
  );
  expect(
    stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).written)
      .sort(),
  ).toEqual([1, 2, 2]);
  expect(snapshot(sharded)).toEqual(snapshot(whole));
});

test.skipIf(!existsSync(SOFTWARE_VULKAN))(
  'WebGPU on software Vulkan gives the CPU’s map, and is never the automatic choice',
  async () => {
    const [folder, onCpu, onGpu] = [await makeDataset(1), scratch(), scratch()];
    const env = { VK_ICD_FILENAMES: SOFTWARE_VULKAN };
    await bianetJson('predict', folder, '--out', onCpu, '--device', 'cpu');
    expect(await bianet(['predict', folder, '--out', onGpu, '--device', 'gpu'], env)).toMatchObject({ code: 0 });
    const [cpu, gpu] = [await readGrey(join(onCpu, 'f0.png')), await readGrey(join(onGpu, 'f0.png'))];
    expect(cpu.data.reduce((sum, level, i) => sum + Math.abs(level - gpu.data[i]), 0) / cpu.data.length).toBeLessThan(
      1,
    );
    expect(JSON.parse((await bianet(['doctor', '--json'], env)).stdout).auto).not.toBe('webgpu');
  },
);

test.skipIf(process.platform !== 'linux' || existsSync('/dev/nvidia0'))(
  'a GPU that is asked for and absent is an error',
  async () => {
    const result = await bianet(['predict', await makeDataset(1), '--out', scratch(), '--device', 'gpu'], {
      VK_ICD_FILENAMES: join(scratch(), 'none.json'),
    });
    expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining('No GPU works') });
  },
);

test.skipIf(process.platform === 'win32')('Ctrl+C stops a command in good order, and it resumes', async () => {
  const [folder, out] = [await makeDataset(24), scratch()];
  const child = spawn(process.execPath, [CLI, 'predict', folder, '--out', out], { detached: true });
  const [said, closed] = [text(child.stderr), once(child, 'close')];
  await expect.poll(() => readdirSync(out).length, { interval: 5 }).toBeGreaterThan(0);
  process.kill(-child.pid, 'SIGINT');
  expect([await closed, await said]).toEqual([[1, null], 'bianet: Interrupted\n']);
  const done = readdirSync(out).length;
  expect(await bianetJson('predict', folder, '--out', out)).toMatchObject({ upToDate: done, written: 24 - done });
});

test('smart clicks find the objects from an empty mask', async () => {
  const { noc85, startIou } = await bianetJson(
    'simulate',
    await makeDataset(3, { masks: true, size: { width: 320, height: 240 } }),
    '--from-empty',
  );
  expect(startIou).toBe(0);
  expect(noc85).toBeLessThanOrEqual(5);
});

test.skipIf(!hasShared)('the shipped model keeps its accuracy on real frames', async () => {
  const [folder, out] = [join(SHARED, 'data/sod'), scratch()];
  await bianetJson('predict', folder, '--out', out);
  expect((await bianetJson('eval', '--pred', out, '--gt', join(folder, 'GT'))).sMeasure).toBeGreaterThan(0.92);
});
