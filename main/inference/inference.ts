import type { Device } from '../../models/predictor';
import { FileError, messageOf } from '../errors';
import { Supervisor, WorkerCrash } from '../processes/supervisor';
import { tensorFlowEnvironment } from '../training/tensorflow-setup';
import type { InferenceMethods } from './methods';
import type { Engine } from './open-engine';

export type Job<Name extends keyof InferenceMethods> = Omit<Parameters<InferenceMethods[Name]>[0], 'engine'>;
type Result<Name extends keyof InferenceMethods> = Promise<Awaited<ReturnType<InferenceMethods[Name]>>>;

export interface InferenceOptions extends Pick<Engine, 'threads' | 'batch'> {
  /** Where given, a device that fails hands over to the CPU, and this is told why. */
  onFallback?(notice: string): void;
}

/** A model-running process on one device. A crash costs one retry. */
export class Inference {
  private worker: Supervisor<InferenceMethods>;

  constructor(
    public device: Device,
    private readonly options: InferenceOptions = {},
  ) {
    this.worker = this.newWorker();
  }

  async run<Name extends keyof InferenceMethods>(method: Name, model: string, job: Job<Name>): Result<Name> {
    const { threads, batch } = this.options;
    const attempt = (): Result<Name> =>
      this.worker.call(method, {
        ...job,
        engine: { model, device: this.device, threads, batch: this.device === 'cpu' ? undefined : batch },
      } as never);
    const device = this.device;
    try {
      return await attempt();
    } catch (error) {
      if (error instanceof FileError) throw error;
      if (device !== 'cpu' && this.device === device && this.options.onFallback) {
        this.use('cpu');
        this.options.onFallback(`The device ${device} failed (${messageOf(error)}), so the CPU takes over`);
      }
      if (error instanceof WorkerCrash || this.device !== device) return attempt();
      throw error;
    }
  }

  use(device: Device): void {
    if (device === this.device) return;
    this.device = device;
    this.worker.stop();
    this.worker = this.newWorker();
  }

  stop(): void {
    this.worker.stop();
  }

  private newWorker(): Supervisor<InferenceMethods> {
    return new Supervisor('inference-worker.js', this.device === 'tensorflow' ? tensorFlowEnvironment() : {});
  }
}
