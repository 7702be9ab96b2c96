import { fork } from 'node:child_process';
import type { ChildProcess } from 'node:child_process';
import { FileError } from '../errors';
import { bundlePath } from '../paths';

export interface CallContext<Event = never> {
  emit(event: Event): void;
  signal: AbortSignal;
}

export type Methods = Record<string, (input: never, context: CallContext<never>) => Promise<unknown>>;
type EventOf<Method> = Method extends (input: never, context: CallContext<infer Event>) => unknown ? Event : never;

export type Request = { id: number; method: string; input: unknown } | { id: number; cancel: true };
export type Reply = { id: number } & ({ result: unknown } | { event: unknown } | { error: string; path?: string });

export class WorkerCrash extends Error {}

interface Pending {
  resolve(result: never): void;
  reject(error: unknown): void;
  onEvent?(event: never): void;
}

/** Owns one child process: starts it on demand, and again after it has died. */
export class Supervisor<Api extends Methods> {
  private running?: { child: ChildProcess; pending: Map<number, Pending> };
  private nextId = 0;

  constructor(
    private readonly script: string,
    private readonly environment: NodeJS.ProcessEnv = {},
  ) {}

  call<Name extends keyof Api & string>(
    method: Name,
    input: Parameters<Api[Name]>[0],
    { signal, onEvent }: { signal?: AbortSignal; onEvent?(event: EventOf<Api[Name]>): void } = {},
  ): Promise<Awaited<ReturnType<Api[Name]>>> {
    const { child, pending } = (this.running ??= this.start());
    const id = this.nextId++;
    // A send that fails means that the process is gone, which its exit reports.
    const send = (request: Request): void => void child.send(request, () => {});
    const cancel = (): void => send({ id, cancel: true });
    signal?.addEventListener('abort', cancel);
    return new Promise<never>((resolve, reject) => {
      pending.set(id, { resolve, reject, onEvent });
      send({ id, method, input });
      if (signal?.aborted) cancel();
    }).finally(() => signal?.removeEventListener('abort', cancel));
  }

  stop(): void {
    this.running?.child.kill('SIGKILL');
    this.running = undefined;
  }

  private start(): { child: ChildProcess; pending: Map<number, Pending> } {
    const env = { ...process.env, ...this.environment };
    const child = fork(bundlePath(this.script), {
      env,
      execArgv: [],
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', process.env.BIANET_DEBUG ? 'inherit' : 'ignore', 'ipc'],
    });
    const pending = new Map<number, Pending>();
    child.on('message', (reply: Reply) => {
      const call = pending.get(reply.id);
      if ('event' in reply) return call?.onEvent?.(reply.event as never);
      pending.delete(reply.id);
      if ('error' in reply) call?.reject(reply.path ? new FileError(reply.path, reply.error) : new Error(reply.error));
      else call?.resolve(reply.result as never);
    });
    const onGone = (how: unknown): void => {
      if (this.running?.child === child) this.running = undefined;
      for (const call of pending.values())
        call.reject(
          child.killed
            ? new Error('Stopped')
            : new WorkerCrash(`A background process ended unexpectedly (${String(how)})`),
        );
      pending.clear();
    };
    child.on('exit', (code, signal) => onGone(signal ?? `exit code ${code}`)).on('error', onGone);
    return { child, pending };
  }
}
