import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { driver } from './browser';
import { launchChromium } from './chromium';

export const SIZE = { width: 320, height: 240 };

/** Gives a function that opens a window on a service. An uncaught error in the page fails the test. */
export function useBrowser() {
  let browser;
  beforeAll(async () => void (browser = await launchChromium()));
  afterAll(() => browser.close());
  return async (url, size = SIZE) => {
    const page = await browser.newPage({ viewport: { width: 1440, height: 860 } });
    const errors = [];
    page.on('pageerror', (error) => errors.push(error.message));
    onTestFinished(async () => {
      await page.close();
      expect(errors).toEqual([]);
    });
    await page.goto(url);
    return driver(page, size);
  };
}
