import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { area, threshold } from '../../core/raster';
import { PACKAGE_ROOT } from '../../main/paths';
import { makeDataset, scratch } from '../support/files';
import { serve } from '../support/processes';

test('the assembled app serves and predicts by itself, without TensorFlow', async () => {
  const out = scratch();
  execFileSync(process.execPath, ['--import', 'tsx', 'build/assemble.ts', out], { cwd: PACKAGE_ROOT });
  const [binaries] = readdirSync(join(out, 'app/node_modules/onnxruntime-node/bin'));
  expect(readdirSync(join(out, 'app/node_modules/onnxruntime-node/bin', binaries))).toEqual([process.platform]);
  for (const name of ['@tensorflow', 'electron'])
    expect(readdirSync(join(out, 'app/node_modules'))).not.toContain(name);

  const { url, call } = await serve(await makeDataset(3, { masks: true }), {
    command: [process.execPath, join(out, 'app/dist/bianet.js')],
    env: { PATH: '', NODE_PATH: '', XDG_CACHE_HOME: scratch() },
  });
  expect(await (await fetch(url)).text()).toContain('<title>BiANet Studio</title>');
  const [{ key }] = (await call('open')).frames;
  expect(area(threshold((await call('predict', { key, urgency: 'now' })).saliency))).toBeGreaterThan(100);
  expect((await call('export', { out: scratch() })).count).toBe(3);
  await call('fineTune');
  expect((await call('open')).tuning.error).toContain('npm, which comes with Node.js');
});
