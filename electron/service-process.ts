import { spawn } from 'node:child_process';
import type { ChildProcess } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { bundlePath } from '../main/paths';
import type { ShellReply, ShellRequest } from '../main/service/shell';

export interface ServiceHost {
  /** A real Node binary: sharp and TensorFlow crash inside Electron's. */
  node: string;
  pick(request: ShellRequest): Promise<string | null>;
  onLost(reason: string): void;
}

/** Runs `bianet serve`. After a crash it comes back on the same port with the same secret, so the window just retries. */
export class ServiceProcess {
  private readonly secret = randomBytes(24).toString('base64url');
  private child?: ChildProcess;
  private port = '0';
  private stopping = false;

  constructor(
    private readonly serveArguments: string[],
    private readonly host: ServiceHost,
  ) {}

  /** Gives the service's address. */
  async start(): Promise<string> {
    const env = { ...process.env, BIANET_SECRET: this.secret, BIANET_SHELL: '1' };
    const parameters = [bundlePath('bianet.js'), 'serve', ...this.serveArguments, '--port', this.port];
    const child = (this.child = spawn(this.host.node, parameters, {
      env,
      stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
      windowsHide: true,
    }));
    let lastWords = 'The service did not start';
    createInterface(child.stderr!).on('line', (line) => (lastWords = line));
    child.on('message', async (request: ShellRequest) =>
      child.send({ picked: await this.host.pick(request) } satisfies ShellReply, () => {}),
    );

    const closed = once(child, 'close');
    const [url] = (await Promise.race([
      once(createInterface(child.stdout!), 'line'),
      closed.then(() => Promise.reject(new Error(lastWords))),
    ])) as [string];
    this.port = new URL(url).port;
    closed
      .then(() => (this.stopping ? undefined : this.start()))
      .catch((error: Error) => this.host.onLost(error.message));
    return url;
  }

  /** The service ends its jobs and workers when its channel closes, as it does if this process is killed. */
  stop(): void {
    this.stopping = true;
    if (this.child?.connected) this.child.disconnect();
  }
}
