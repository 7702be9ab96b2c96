import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { area } from '../../core/raster';
import { SIZE, useBrowser } from '../support/app';
import { hasChromium } from '../support/chromium';
import { differingPixels, makeDataset, readMask, scratch } from '../support/files';
import { bianetJson, serve } from '../support/processes';

const onDisk = (folder, id = 'f0') => readMask(join(folder, `bianet-workspace/masks/RGB/${id}.jpg.png`));

describe.skipIf(!hasChromium)('no edit is lost', () => {
  const open = useBrowser();
  async function start(options) {
    const folder = await makeDataset(2, { size: SIZE });
    const service = await serve(folder, options);
    const app = await open(service.url);
    await app.showing('f0');
    return { folder, service, app };
  }
  async function strokeThatFails(app) {
    await app.page.keyboard.press('b');
    await app.hold([
      [20, 20],
      [80, 20],
    ]);
    await app.page.mouse.up();
    await app.page.getByRole('alert').getByText('Not saved').waitFor();
    return app.maskOnScreen();
  }

  test('while the service is down', async () => {
    const env = { BIANET_SECRET: 'the-same-after-a-restart' };
    const { folder, service, app } = await start({ env });
    await service.stop('SIGKILL');
    const drawn = await strokeThatFails(app);
    const [download] = await Promise.all([
      app.page.waitForEvent('download'),
      app.page.getByRole('button', { name: 'Download the masks' }).click(),
    ]);
    expect(differingPixels(await readMask(await download.path()), drawn)).toBe(0);
    await serve(folder, { env, parameters: ['--port', new URL(service.url).port] });
    await app.settle();
    expect(differingPixels(await onDisk(folder), drawn)).toBe(0);
  });

  test('when the workspace cannot be written', async () => {
    const { folder, app } = await start();
    // Permissions do not stop root, but a folder where a file belongs stops everyone.
    mkdirSync(join(folder, 'bianet-workspace/masks/RGB/f0.jpg.png'), { recursive: true });
    const drawn = await strokeThatFails(app);
    await app.page.getByRole('button', { name: 'Save elsewhere…' }).click();
    await app.page.getByLabel('Path').fill(scratch());
    await app.page.keyboard.press('Enter');
    await app.settle();
    await app.press('Enter');
    const out = scratch();
    await bianetJson('export', folder, '--out', out);
    expect(differingPixels(await readMask(join(out, 'GT/f0.png')), drawn)).toBe(0);
  });

  test('between two windows or processes', async () => {
    const { folder, service, app } = await start();
    const [neighbour, stranger] = [await open(service.url), await open((await serve(folder)).url)];
    for (const other of [neighbour, stranger]) await other.showing('f0');
    await app.press('Delete');
    await expect.poll(async () => area(await neighbour.maskOnScreen())).toBe(0);

    await stranger.page.keyboard.press('i');
    await stranger.page.getByRole('button', { name: 'Load the other mask' }).click();
    await stranger.showing('f0', 'Edited');
    expect([area(await stranger.maskOnScreen()), area(await onDisk(folder))]).toEqual([0, 0]);
    await stranger.press('i');
    await app.page.keyboard.press('ControlOrMeta+z');
    await app.page.getByRole('button', { name: 'Keep mine' }).click();
    await app.settle();
    expect(differingPixels(await onDisk(folder), await app.maskOnScreen())).toBe(0);
  });

  test('to a late answer of the model', async () => {
    const { folder, app } = await start();
    const held = [];
    await app.page.route('**/api/predict', (route) => held.push(route));
    await app.press('Delete');
    await app.page.keyboard.press('m');
    await app.page.keyboard.press('b');
    await app.hold([
      [20, 20],
      [80, 20],
    ]);
    await app.page.mouse.up();
    const drawn = await app.maskOnScreen();
    await expect.poll(() => held.length).toBeGreaterThan(0);
    await app.page.unrouteAll();
    await Promise.allSettled(held.map((route) => route.continue()));
    await app.settle();
    expect(area(drawn)).toBeLessThan(2500);
    expect([differingPixels(await app.maskOnScreen(), drawn), differingPixels(await onDisk(folder), drawn)]).toEqual([
      0, 0,
    ]);
  });

  test('by accepting another version, and undo is saved too', async () => {
    const { folder, app } = await start();
    const first = await app.maskOnScreen();
    for (const key of ['Enter', 'a']) await app.press(key);
    await app.showing('f0');
    for (const key of ['i', 'ControlOrMeta+z']) await app.press(key);
    expect(differingPixels(await onDisk(folder), first)).toBe(0);
    expect(JSON.parse(readFileSync(join(folder, 'bianet-workspace/reviews/RGB/f0.jpg.json'), 'utf8')).state).toBe(
      'accepted',
    );
    for (const key of ['Delete', 'Enter', 'a']) await app.press(key);
    await app.showing('f0');
    await app.page.getByTitle('Restore this version').last().click();
    await expect.poll(async () => differingPixels(await app.maskOnScreen(), first)).toBe(0);
  });

  test('files that come and go are picked up, and a damaged one is named', async () => {
    const { folder, app } = await start();
    mkdirSync(join(folder, '.away'));
    renameSync(join(folder, 'RGB/f1.jpg'), join(folder, '.away/f1.jpg'));
    writeFileSync(join(folder, 'RGB/f9.jpg'), 'not a picture');
    await app.page.getByRole('button', { name: /f9/ }).click();
    await app.page
      .getByRole('status')
      .getByText(/f9\.jpg: it is not an image/)
      .waitFor();
    expect(await app.page.getByRole('navigation').getByRole('listitem').count()).toBe(2);
    await app.press('a');
    await app.showing('f0');
  });
});
