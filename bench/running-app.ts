import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { decode, encode } from 'cbor-x';
import type { Page } from 'playwright-core';
import type { Api } from '../main/service/types';
import { launchChromium } from '../test/support/chromium';
import { CLI } from './support';

/** In the page: when the user last acted, when the mask was next painted, and how long each pointer move took. */
const PROBE = `
  window.probe = { acted: 0, painted: 0, moves: [] };
  for (const type of ['pointerup', 'keydown']) addEventListener(type, () => Object.assign(probe, { acted: performance.now(), painted: 0 }), true);
  addEventListener('pointermove', () => (probe.moved = performance.now()), true);
  addEventListener('pointermove', ({ buttons }) => buttons && probe.moves.push(performance.now() - probe.moved));
  const put = CanvasRenderingContext2D.prototype.putImageData;
  CanvasRenderingContext2D.prototype.putImageData = function (...parameters) {
    put.apply(this, parameters);
    probe.painted = performance.now();
  };`;

export interface Service {
  url: string;
  pid: number;
  call<Name extends keyof Api>(name: Name, input?: object): Promise<Awaited<ReturnType<Api[Name]>>>;
}

export async function withService<Result>(folder: string, use: (service: Service) => Promise<Result>): Promise<Result> {
  const child = spawn(process.execPath, [CLI, 'serve', folder], { stdio: ['ignore', 'pipe', 'inherit'] });
  try {
    const [url] = await once(createInterface(child.stdout), 'line');
    const call: Service['call'] = async (name, input) => {
      const response = await fetch(`${url}api/${name}`, {
        method: 'POST',
        body: new Uint8Array(encode({ folder, ...input })),
      });
      if (!response.ok) throw new Error(await response.text());
      return decode(new Uint8Array(await response.arrayBuffer()));
    };
    return await use({ url, pid: child.pid!, call });
  } finally {
    child.kill();
  }
}

interface RunningApp {
  page: Page;
  service: Service;
  /** Milliseconds since the service was launched. */
  elapsed(): number;
}

export async function withApp(folder: string, use: (app: RunningApp) => Promise<void>): Promise<void> {
  const browser = await launchChromium();
  const page = await browser.newPage({ viewport: { width: 1440, height: 860 } });
  await page.addInitScript(PROBE);
  const start = performance.now();
  await withService(folder, async (service) => {
    await page.goto(service.url);
    await use({ page, service, elapsed: () => performance.now() - start });
  }).finally(() => browser.close());
}

export const untilText = (page: Page, text: string): Promise<unknown> =>
  page.waitForFunction((wanted) => document.body.textContent?.includes(wanted), text, {
    polling: 20,
    timeout: 120_000,
  });
