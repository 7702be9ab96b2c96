import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { messageOf } from '../../main/errors';
import { setUpTensorFlow, tensorFlowEnvironment } from '../../main/training/tensorflow-setup';
import { chromiumPath } from './chromium';

/** On a developer's machine, tests that lack something report themselves skipped. In CI nothing may be lacking. */
function lacking(message: string): void {
  if (process.env.CI) throw new Error(message);
  console.error(`${message}. The tests that need it will be skipped.`);
}

export async function setup(): Promise<void> {
  await setUpTensorFlow(console.error).catch((error: unknown) => lacking(messageOf(error)));
  // TensorFlow needs these before its process starts.
  Object.assign(process.env, tensorFlowEnvironment());

  if (!existsSync(chromiumPath())) spawnSync('npx playwright-core install chromium', { shell: true, stdio: 'inherit' });
  if (!existsSync(chromiumPath())) lacking('Chromium is not installed and could not be downloaded');
}
