import { resolve } from 'node:path';
import { chooseDevice } from '../inference/devices';
import type { DeviceChoice } from '../inference/devices';
import { Inference } from '../inference/inference';
import { DEFAULT_MODEL } from '../paths';
import { Project } from './project';
import { Scheduler } from './scheduler';
import type { ProjectEvent } from './types';

export interface StudioOptions {
  /** Opened at once, with `workspace` if that is given. */
  folder?: string;
  workspace?: string;
  device: DeviceChoice;
}

/** The open projects and the inference process that they share. */
export class Studio {
  private readonly projects = new Map<string, Promise<Project>>();

  private constructor(
    readonly options: StudioOptions,
    private readonly scheduler: Scheduler,
  ) {}

  /** With `auto`, work starts on the CPU and moves once a faster device has proved itself. */
  static async start(options: StudioOptions): Promise<Studio> {
    const auto = options.device === 'auto';
    const onFallback = (message: string): void => studio.emit({ type: 'notice', message }, { type: 'changed' });
    const inference = new Inference(auto ? 'cpu' : await chooseDevice(options.device), auto ? { onFallback } : {});
    const scheduler = new Scheduler(inference);
    const studio = new Studio(options, scheduler);
    const warmedUp = inference.run('warmUp', DEFAULT_MODEL, {});
    if (options.device === 'tensorflow') {
      await warmedUp.catch(async (error: unknown) => {
        await studio.close();
        throw error;
      });
    }
    warmedUp
      .then(async () => {
        const device = auto ? await chooseDevice('auto') : inference.device;
        if (device === inference.device) return;
        await scheduler.later(async () => inference.use(device));
        studio.emit({ type: 'changed' });
      })
      // Whatever is wrong with the model is reported when a mask is asked for.
      .catch(() => {});
    return studio;
  }

  /** Opens a folder on first use, so that a window carries on after the service has been restarted. */
  async project(folder: string): Promise<Project> {
    const root = resolve(folder);
    if (!this.projects.has(root))
      this.projects.set(
        root,
        Project.open(root, this.scheduler, root === this.options.folder ? this.options.workspace : undefined),
      );
    return this.projects.get(root)!.catch((error: unknown) => {
      this.projects.delete(root);
      throw error;
    });
  }

  async close(): Promise<void> {
    await Promise.allSettled([...this.projects.values()].map(async (project) => (await project).close()));
    this.scheduler.inference.stop();
  }

  private emit(...events: ProjectEvent[]): void {
    for (const opening of this.projects.values())
      opening.then(
        (project) => events.forEach((event) => project.emit(event)),
        () => {},
      );
  }
}
