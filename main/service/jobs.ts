import type { Progress } from '../concurrency';
import type { Job, JobName } from './types';

const REPORT_MILLISECONDS = 100;

/** The long-running work of a project. Each kind runs once at a time, reports progress and can be cancelled. */
export class Jobs {
  private readonly running = new Map<JobName, { job: Job; controller: AbortController; ended: Promise<unknown> }>();
  private reportedAt = 0;

  constructor(private readonly onChange: (jobs: Job[]) => void) {}

  list(): Job[] {
    return [...this.running.values()].map(({ job }) => job);
  }

  isRunning(name: JobName): boolean {
    return this.running.has(name);
  }

  /** Gives nothing if the job is cancelled. */
  async run<Result>(
    name: JobName,
    work: (progress: Required<Progress>) => Promise<Result>,
  ): Promise<Result | undefined> {
    if (this.running.has(name)) throw new Error('That is already running');
    const job = { name, done: 0, total: 0 };
    const controller = new AbortController();
    const onProgress = (done: number, total: number): void => {
      Object.assign(job, { done, total });
      if (Date.now() - this.reportedAt > REPORT_MILLISECONDS) this.report();
    };
    const result = work({ signal: controller.signal, onProgress })
      .catch((error: unknown) => (controller.signal.aborted ? undefined : Promise.reject(error)))
      .finally(() => {
        this.running.delete(name);
        this.report();
      });
    this.running.set(name, { job, controller, ended: result.catch(() => {}) });
    this.report();
    return result;
  }

  async cancel(name: JobName): Promise<void> {
    const entry = this.running.get(name);
    entry?.controller.abort();
    await entry?.ended;
  }

  async cancelAll(): Promise<void> {
    await Promise.all([...this.running.keys()].map((name) => this.cancel(name)));
  }

  private report(): void {
    this.reportedAt = Date.now();
    this.onChange(this.list());
  }
}
