import type { Page } from 'playwright-core';
import { Random } from '../core/random';
import { megabytesOf } from './memory';
import { untilText, withApp } from './running-app';
import { KINECT, enlarged, repeated, spread } from './support';

/** A person looks at a frame before they act. */
const GLANCE_MILLISECONDS = 500;

async function latency(page: Page): Promise<number[]> {
  await page.waitForTimeout(GLANCE_MILLISECONDS);
  await untilText(page, 'Saved');
  const milliseconds = await page.evaluate<number>('probe.painted - probe.acted');
  return milliseconds > 0 ? [milliseconds] : [];
}

async function clickAndAdvance(page: Page, frames: number, label: string): Promise<void> {
  const random = new Random(1);
  const [clicks, advances]: number[][] = [[], []];
  for (let frame = 0; frame < frames; frame++) {
    for (const button of ['right', 'left'] as const) {
      await page.mouse.click(730 + random.around(120), 450 + random.around(120), { button });
      clicks.push(...(await latency(page)));
    }
    await page.keyboard.press('Enter');
    advances.push(...(await latency(page)));
  }
  console.log(
    `${label}, click to updated mask: ${spread(clicks)}\n${label}, next frame with its mask: ${spread(advances)}`,
  );
}

export function app(): Promise<void> {
  return withApp(repeated(KINECT, ['RGB', 'depth'], 24), async ({ page, elapsed }) => {
    await untilText(page, 'By the model');
    console.log(`launch to first auto-mask: ${elapsed().toFixed(0)} ms`);
    await page.waitForTimeout(2000);
    await clickAndAdvance(page, 20, '640×480');
  });
}

export async function large(): Promise<void> {
  await withApp(await enlarged({ width: 3840, height: 2160 }, 12), async ({ page }) => {
    await untilText(page, 'By the model');
    await page.waitForTimeout(3000);
    await clickAndAdvance(page, 10, '4K');
    const random = new Random(2);
    for (const key of ['b', ...Array<string>(10).fill(']')]) await page.keyboard.press(key);
    for (let stroke = 0; stroke < 220; stroke++) {
      if (stroke === 200) await page.evaluate('probe.moves = []');
      const [x, y, button] = [
        730 + random.around(300),
        450 + random.around(150),
        random.pick(['left', 'right'] as const),
      ];
      await page.mouse.move(x, y);
      await page.mouse.down({ button });
      await page.mouse.move(x + random.around(100), y + random.around(80), { steps: stroke < 200 ? 1 : 12 });
      await page.mouse.up({ button });
    }
    console.log(`4K, a brush move after 200 strokes: ${spread(await page.evaluate<number[]>('probe.moves'))}`);
  });
}

export async function many(): Promise<void> {
  for (const count of [20_000, 200_000]) {
    await withApp(repeated(KINECT, ['RGB', 'depth'], count), async ({ page, elapsed, service }) => {
      await untilText(page, '640 × 480');
      console.log(
        `${count} frames: first image ${elapsed().toFixed(0)} ms after launch, service ${megabytesOf(service.pid).toFixed(0)} MB`,
      );
    });
  }
}
