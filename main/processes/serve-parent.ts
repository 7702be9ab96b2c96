import { FileError, causeOf, messageOf } from '../errors';
import type { Methods, Reply, Request } from './supervisor';

/** The child's side of a `Supervisor`. The process ends with its parent, so that none is left behind. */
export function serveParent(methods: Methods): void {
  const running = new Map<number, AbortController>();
  const send = (reply: Reply): void => void process.send?.(reply, () => {});
  process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));
  // Ctrl+C reaches the whole process group. The parent decides what it means.
  process.removeAllListeners('SIGINT').on('SIGINT', () => {});
  process.on('message', async (request: Request) => {
    const { id } = request;
    if ('cancel' in request) return running.get(id)?.abort(new Error('Cancelled'));
    const controller = new AbortController();
    running.set(id, controller);
    try {
      send({
        id,
        result:
          (await methods[request.method](request.input as never, {
            signal: controller.signal,
            emit: (event) => send({ id, event }),
          })) ?? null,
      });
    } catch (error) {
      if (process.env.BIANET_DEBUG) console.error(error);
      send(
        error instanceof FileError ? { id, error: causeOf(error), path: error.path } : { id, error: messageOf(error) },
      );
    } finally {
      running.delete(id);
    }
  });
}
