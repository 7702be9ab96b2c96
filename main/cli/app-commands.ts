import { spawn, execFile } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { promisify } from 'node:util';
import type { Command } from 'commander';
import type { DeviceChoice } from '../inference/devices';
import { PACKAGE_ROOT } from '../paths';
import { deviceOption, numberBetween } from './options';
import { interruption, warn } from './output';

interface AppOptions {
  port?: number;
  workspace?: string;
  device: DeviceChoice;
}

const ELECTRON_DOWNLOAD_SECONDS = 300;

async function serve(folder: string | undefined, options: AppOptions, openBrowser = false): Promise<void> {
  if (folder && !(await stat(folder)).isDirectory()) throw new Error(`${folder} is not a folder`);
  if (options.workspace && !folder) throw new Error('--workspace needs a dataset folder');
  const { startService } = await import('../service/server');
  const service = await startService({
    ...options,
    folder: folder && resolve(folder),
    secret: process.env.BIANET_SECRET,
  });
  console.log(service.url);
  if (openBrowser) await (await import('open')).default(service.url).catch(() => {});
  await Promise.race([once(interruption(), 'abort'), ...(process.send ? [once(process, 'disconnect')] : [])]);
  await service.close();
  process.exit();
}

/** Electron's package downloads its binary when it is first asked for it. */
async function findElectron(): Promise<string | undefined> {
  const asked = promisify(execFile)(process.execPath, ['-p', "require('electron')"], {
    cwd: PACKAGE_ROOT,
    timeout: ELECTRON_DOWNLOAD_SECONDS * 1000,
  });
  const notice = setTimeout(() => warn('Downloading Electron, which only the first launch does…'), 2000);
  const path = await asked
    .finally(() => clearTimeout(notice))
    .then(
      ({ stdout }) => stdout.trim().split('\n').at(-1),
      () => undefined,
    );
  return path && existsSync(path) ? path : undefined;
}

async function desktop(folder: string | undefined, options: AppOptions): Promise<void> {
  if (folder && !existsSync(folder))
    throw new Error(`${folder} is neither a folder nor a command. See \`bianet --help\``);
  const hasDisplay = process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
  const electron = hasDisplay ? await findElectron() : undefined;
  if (!electron) {
    warn(
      `${hasDisplay ? 'Electron’s binary is not available' : 'There is no display'}, so BiANet Studio serves to your browser instead.`,
    );
    return serve(folder, options, hasDisplay);
  }
  const serveArguments = [
    ...(folder ? [resolve(folder)] : []),
    '--device',
    options.device,
    ...(options.workspace ? ['--workspace', resolve(options.workspace)] : []),
  ];
  const env = { ...process.env, BIANET_NODE: process.execPath, BIANET_SERVE: JSON.stringify(serveArguments) };
  const [code] = await once(
    spawn(electron, [PACKAGE_ROOT, ...(process.getuid?.() === 0 ? ['--no-sandbox'] : [])], { env, stdio: 'inherit' }),
    'exit',
  );
  if (code === 0) return;
  warn('Electron could not run here, so BiANet Studio serves to your browser instead.');
  return serve(folder, options, true);
}

export function addAppCommands(program: Command): void {
  const withAppOptions = (command: Command): Command =>
    command
      .argument('[folder]', 'the dataset to open')
      .option('--workspace <dir>', 'where to keep the edits, if not in the dataset')
      .addOption(deviceOption());
  withAppOptions(program).action(desktop);
  withAppOptions(program.command('serve').description('run the app in a browser'))
    .option('--port <n>', 'the port on 127.0.0.1 (default: any free one)', numberBetween(0, 65_535))
    .action((folder: string | undefined, options: AppOptions) => serve(folder, options));
}
