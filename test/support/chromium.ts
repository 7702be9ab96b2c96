import { existsSync } from 'node:fs';
import { chromium } from 'playwright-core';
import type { Browser } from 'playwright-core';
import which from 'which';

export function chromiumPath(): string {
  const installed = ['chromium', 'chromium-browser', 'google-chrome'].map((name) =>
    which.sync(name, { nothrow: true }),
  );
  return installed.find(Boolean) ?? chromium.executablePath();
}

export const hasChromium = existsSync(chromiumPath());

export function launchChromium(): Promise<Browser> {
  const args = ['--disable-background-networking', '--disable-component-update', '--disable-sync', '--disable-quic'];
  return chromium.launch({ executablePath: chromiumPath(), args });
}
