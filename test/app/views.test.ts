import { cpSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import axe from 'axe-core';
import { describe, expect, test } from 'vitest';
import { SIZE, useBrowser } from '../support/app';
import { hasChromium } from '../support/chromium';
import { makeDataset, scratch } from '../support/files';
import { bianetJson, serve } from '../support/processes';

async function expectAccessible(page, screen) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate('axe.run()');
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
  expect
    .soft(
      serious.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`),
      screen,
    )
    .toEqual([]);
}

describe.skipIf(!hasChromium)('views', () => {
  const open = useBrowser();

  test('the sample opens from the welcome screen, and axe finds no serious fault anywhere', async () => {
    const app = await open((await serve()).url);
    const { page } = app;
    await page.getByRole('button', { name: 'Try the sample' }).waitFor();
    await expectAccessible(page, 'welcome');
    await page.getByRole('button', { name: 'Try the sample' }).click();
    await app.showing('scene-1');
    await page.getByText('16-bit depth in millimetres').first().waitFor();
    await expectAccessible(page, 'editor');
    await app.press('Enter');
    const screens = {
      b: 'Stop at depth',
      4: 'No ground truth',
      7: 'Foreground first',
      'Alt+2': 'Select none',
      'Alt+3': 'Precision',
      'Alt+4': 'Teach the model',
      'ControlOrMeta+e': 'Validation',
      'ControlOrMeta+i': 'Pick the folders',
      '?': 'Hold',
      'ControlOrMeta+o': 'Choose this folder',
    };
    for (const [key, text] of Object.entries(screens)) {
      await page.keyboard.press(key);
      await page.getByText(text).first().waitFor();
      await expectAccessible(page, text);
      await page.keyboard.press('Escape');
      await page.getByRole('dialog').waitFor({ state: 'detached' });
    }
  });

  test('flags, tags, filters and the grid', async () => {
    const folder = await makeDataset(5, { size: SIZE });
    const app = await open((await serve(folder)).url);
    const listed = () => app.page.getByRole('navigation').locator('.name').allTextContents();
    await app.showing('f0');
    await app.page.getByLabel('Add a tag').fill('<b>glare</b>');
    await app.press('Enter');
    await app.press('t');
    await app.showing('f1');
    await app.press('Shift+X');
    await app.page.getByLabel('Filter frames').selectOption('unreviewed');
    await expect.poll(listed).toEqual(['f2', 'f3', 'f4']);
    await app.page.getByLabel('Filter frames').selectOption('all');
    await app.page.getByLabel('Search frames').fill('<b>gla');
    await expect.poll(listed).toEqual(['f0']);
    await app.page.getByLabel('Search frames').fill('');

    await app.page.getByRole('button', { name: 'Grid' }).click();
    await app.page.getByRole('button', { name: /^f2/ }).click();
    await app.page.getByRole('button', { name: /^f4/ }).click({ modifiers: ['Shift'] });
    await app.page.getByRole('button', { name: 'Accept 3 selected' }).click();
    await app.page.getByText('3 of 4 accepted').waitFor();
    const [out, maps] = [scratch(), scratch()];
    await bianetJson('export', folder, '--out', out, '--format', 'masks');
    await bianetJson('predict', folder, '--out', maps);
    expect(await bianetJson('eval', '--pred', maps, '--gt', out)).toMatchObject({ count: 3, iou: 1 });
  });

  test('inspection compares sources, opens the worst frame, and writes a report in which names stay text', async () => {
    const folder = await makeDataset(3, { size: SIZE, masks: true });
    const name = process.platform === 'win32' ? 'odd&one' : '<img src=x onerror=alert(1)>';
    cpSync(join(folder, 'GT/f0.png'), join(folder, 'GT/f2.png'));
    for (const [role, extension] of [
      ['RGB', 'jpg'],
      ['depth', 'png'],
      ['GT', 'png'],
    ])
      renameSync(join(folder, role, `f2.${extension}`), join(folder, role, `${name}.${extension}`));
    const perfect = join(scratch(), 'perfect');
    cpSync(join(folder, 'GT'), perfect, { recursive: true });
    rmSync(join(perfect, 'f1.png'));

    const { page } = await open((await serve(folder)).url);
    await page.getByRole('button', { name: 'Inspect' }).click();
    await page.getByRole('button', { name: 'Compare a folder…' }).click();
    await page.getByLabel('Path').fill(perfect);
    await page.keyboard.press('Enter');
    await page.getByText('perfect has no usable prediction for 1 frames: f1').waitFor();
    expect(await page.getByRole('row', { name: /^IoU/ }).getByRole('cell').last().textContent()).toBe('1.000');

    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.getByRole('button', { name: 'HTML report' }).click(),
    ]);
    const report = readFileSync(await download.path(), 'utf8');
    expect(report).not.toContain(name);
    expect(report.match(/src="data:image\/jpeg/g)).toHaveLength(5);
    expect(report).not.toMatch(/https?:/);

    await page.getByRole('list', { name: 'Frames by score' }).getByRole('button').first().click();
    await page.getByRole('img', { name: /Model: IoU 0\.[0-6]/ }).waitFor();
    expect(await page.locator('[data-frame]').textContent()).toBe(name);
  });

  test('folders can be picked by hand, and polarity overruled', async () => {
    const folder = await makeDataset(1, { size: SIZE });
    renameSync(join(folder, 'RGB'), join(folder, 'bilder'));
    renameSync(join(folder, 'depth'), join(folder, 'tiefe'));
    const { page } = await open((await serve(folder)).url);
    await page.getByRole('button', { name: 'Change…' }).click();
    await page.getByText('Pick the folders by hand').click();
    await page.getByRole('combobox', { name: 'colour' }).selectOption('bilder');
    await page.getByRole('combobox', { name: /^depth$/i }).selectOption('tiefe');
    await page.getByRole('button', { name: 'Use these' }).click();
    await page.getByRole('dialog').getByText('1 frame, 1 with depth').waitFor();
    await page.getByLabel('Depth polarity').selectOption('near-is-large');
    await expect
      .poll(async () => (await bianetJson('scan', folder)).depth)
      .toEqual({ '16-bit': { polarity: 'near-is-large' } });
  });
});
