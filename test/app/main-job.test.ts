import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { _electron } from 'playwright-core';
import { describe, expect, test } from 'vitest';
import { area, intersectionOverUnion } from '../../core/raster';
import { PACKAGE_ROOT } from '../../main/paths';
import { SIZE, useBrowser } from '../support/app';
import { driver } from '../support/browser';
import { hasChromium } from '../support/chromium';
import { differingPixels, makeDataset, readMask, scene, scratch, snapshot } from '../support/files';
import { serve } from '../support/processes';

const ELECTRON_FOLDER = join(PACKAGE_ROOT, 'node_modules/electron');
const ELECTRON =
  existsSync(join(ELECTRON_FOLDER, 'path.txt')) &&
  join(ELECTRON_FOLDER, 'dist', readFileSync(join(ELECTRON_FOLDER, 'path.txt'), 'utf8'));
const hasDisplay = process.platform !== 'linux' || Boolean(process.env.DISPLAY);

/** `launch` starts the app on a folder, and gives its driver and a way to quit. */
async function labelRestartAndExport(launch) {
  const folder = await makeDataset(3, { size: SIZE });
  const original = snapshot(folder);
  let { app, quit } = await launch(folder);
  await app.showing('f0');
  await app.press('Delete');
  expect(area(await app.maskOnScreen())).toBe(0);
  await app.press('m');
  const predicted = await app.maskOnScreen();
  expect(intersectionOverUnion(predicted, scene(1, SIZE).mask)).toBeGreaterThan(0.85);

  await app.press('b');
  await app.drag([
    [20, 20],
    [90, 40],
  ]);
  const brushed = await app.maskOnScreen();
  expect(area(brushed)).toBeGreaterThan(area(predicted) + 1500);
  await app.drag([
    [20, 220],
    [120, 220],
  ]);
  await app.press('ControlOrMeta+z');
  expect(differingPixels(await app.maskOnScreen(), brushed)).toBe(0);
  await app.press('Enter');
  await app.showing('f1');
  await expect
    .poll(() => readFileSync(join(folder, 'bianet-workspace/bianet-workspace.json'), 'utf8'))
    .toContain('lastFrame');
  await quit();

  ({ app, quit } = await launch(folder));
  await app.showing('f1');
  await app.press('a');
  await app.showing('f0', 'Edited');
  expect(differingPixels(await app.maskOnScreen(), brushed)).toBe(0);

  const out = join(scratch(), 'export');
  await app.page.getByRole('button', { name: 'Export…' }).click();
  await app.page.getByLabel('Folder to export to').fill(out);
  await app.page.getByRole('button', { name: 'Export', exact: true }).click();
  await app.page.getByText('Exported 1 frame').waitFor();
  await quit();
  expect(differingPixels(await readMask(join(out, 'GT/f0.png')), brushed)).toBe(0);
  expect(existsSync(join(out, 'GT/f1.png'))).toBe(false);
  expect(snapshot(folder)).toMatchObject(original);
}

describe.skipIf(!hasChromium)('in Chromium', () => {
  const open = useBrowser();
  test('open, auto-mask, brush, undo, accept, restart, export', () =>
    labelRestartAndExport(async (folder) => {
      const service = await serve();
      const app = await open(service.url);
      await app.page.getByRole('button', { name: 'Open folder…' }).click();
      await app.page.getByLabel('Path').fill(folder);
      await app.page.keyboard.press('Enter');
      return { app, quit: () => app.page.close().then(() => service.stop('SIGKILL')) };
    }));
});

test.skipIf(!ELECTRON || !hasDisplay)('the same in Electron', () =>
  labelRestartAndExport(async (folder) => {
    const args = [
      PACKAGE_ROOT,
      folder,
      '--force-device-scale-factor=1',
      ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
    ];
    const electron = await _electron.launch({
      executablePath: ELECTRON,
      args,
      env: { ...process.env, BIANET_NODE: process.execPath },
    });
    return { app: driver(await electron.firstWindow(), SIZE), quit: () => electron.close() };
  }),
);
