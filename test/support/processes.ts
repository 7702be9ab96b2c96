import { execFile, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { decode, encode } from 'cbor-x';
import { onTestFinished } from 'vitest';
import { bundlePath } from '../../main/paths';
import { tensorFlowWorks } from '../../main/training/tensorflow-setup';

export const CLI = bundlePath('bianet.js');
export const hasTensorFlow = tensorFlowWorks;

export function bianet(parameters, env = {}) {
  return new Promise((resolve) => {
    execFile(
      process.execPath,
      [CLI, ...parameters],
      { env: { ...process.env, ...env }, maxBuffer: 2 ** 28 },
      (error, stdout, stderr) => resolve({ code: error?.code ?? 0, stdout, stderr }),
    );
  });
}

export async function bianetJson(...parameters) {
  const { code, stdout, stderr } = await bianet([...parameters, '--json']);
  if (code !== 0) throw new Error(stderr);
  return JSON.parse(stdout);
}

/** The real service in a process of its own, stopped when the test ends. */
export async function serve(folder, { parameters = [], env = {}, command = [process.execPath, CLI] } = {}) {
  const child = spawn(command[0], [...command.slice(1), 'serve', ...(folder ? [folder] : []), ...parameters], {
    env: { ...process.env, ...env },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(child, 'exit');
  const stop = (signal = 'SIGTERM') => (child.kill(signal), exited);
  onTestFinished(() => stop('SIGKILL'));
  const [url] = await once(createInterface(child.stdout), 'line');
  const call = async (name, input = {}) => {
    const response = await fetch(`${url}api/${name}`, { method: 'POST', body: encode({ folder, ...input }) });
    if (!response.ok) throw new Error(await response.text());
    return decode(new Uint8Array(await response.arrayBuffer()));
  };
  const workers = () =>
    spawnSync('pgrep', ['-P', String(child.pid)], { encoding: 'utf8' })
      .stdout.split('\n')
      .filter(Boolean)
      .map(Number);
  return { url, call, stop, workers };
}
