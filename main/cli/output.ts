import type { Progress } from '../concurrency';
import type { Problem } from '../errors';

export interface JsonOption {
  json?: boolean;
}

/** Standard output gets the result and nothing else. */
export function printResult({ json }: JsonOption, value: unknown, text: string): void {
  console.log(json ? JSON.stringify(value) : text);
}

export function warn(message: string): void {
  console.error(process.stderr.isTTY ? `\r\x1b[K${message}` : message);
}

export function warnOf(problems: Problem[]): void {
  for (const { path, message } of problems) warn(`${path}: ${message}`);
}

const BAR_WIDTH = 24;
const LOG_SECONDS = 30;

/** A bar on a terminal; in a log, a line now and then. */
export function progressBar(label: string): { onProgress(done: number, total: number, remark?: string): void } {
  let first: { done: number; at: number } | undefined;
  let shownAt = Date.now();
  return {
    onProgress(done, total, remark = '') {
      const now = Date.now();
      first ??= { done, at: now };
      const { isTTY } = process.stderr;
      if (isTTY && done === total) return void process.stderr.write('\r\x1b[K');
      if (now - shownAt < (isTTY ? 100 : LOG_SECONDS * 1000) || done === first.done) return;
      shownAt = now;
      const secondsLeft = (((now - first.at) / (done - first.done)) * (total - done)) / 1000;
      const left = secondsLeft > 120 ? `${Math.round(secondsLeft / 60)} min` : `${Math.round(secondsLeft)} s`;
      const bar = '█'.repeat(Math.floor((BAR_WIDTH * done) / total)).padEnd(BAR_WIDTH, '░');
      process.stderr.write(
        isTTY
          ? `\r\x1b[K${label} ${bar} ${done}/${total}, ${left} left ${remark}`
          : `${label} ${done}/${total}, ${left} left ${remark}\n`,
      );
    },
  } satisfies Progress;
}

/** The first Ctrl+C lets the command stop in good order; the second ends it at once. */
export function interruption(message = 'Interrupted'): AbortSignal {
  const controller = new AbortController();
  const onSignal = (): void => (controller.signal.aborted ? process.exit(1) : controller.abort(new Error(message)));
  // The library for atomic writes listens too, and would end the process at the first signal.
  for (const signal of ['SIGINT', 'SIGTERM']) process.removeAllListeners(signal).on(signal, onSignal);
  return controller.signal;
}
