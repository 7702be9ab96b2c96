import { basename, join } from 'node:path';
import { audit } from '../dataset/audit';
import type { Audit } from '../dataset/audit';
import { explainNoFrames, scanDataset, sourceOf } from '../dataset/dataset';
import type { Dataset, FrameFiles } from '../dataset/dataset';
import { hasChanged } from '../dataset/walk';
import { messageOf } from '../errors';
import { digest, stampOf } from '../files';
import { listModels, resolveModel } from '../inference/catalogue';
import { DEVICE_NAMES } from '../inference/devices';
import { DEFAULT_MODEL } from '../paths';
import { openLabelling, truthOf } from '../workspace/labels';
import type { Labelling } from '../workspace/labels';
import { PredictionCache } from '../workspace/predictions';
import type { Workspace, WorkspaceSettings } from '../workspace/workspace';
import { Jobs } from './jobs';
import type { Scheduler } from './scheduler';
import type { FrameSummary, ProjectEvent, ProjectView, Tuning } from './types';

const WATCH_MILLISECONDS = 2000;
/** Checking files waits until the first frame is on screen. */
const CHECK_DELAY_MILLISECONDS = 700;
const MOST_SUBFOLDERS = 2000;

export interface OpenModel {
  path: string;
  stamp: string;
  predictions: PredictionCache;
}

/** One open dataset, shared by every window that shows it. */
export class Project implements Labelling {
  readonly jobs = new Jobs((jobs) => this.emit({ type: 'jobs', jobs }));
  readonly listeners = new Set<(event: ProjectEvent) => void>();
  tuning: Tuning = { history: [] };
  model!: OpenModel;

  private byKey = new Map<string, FrameFiles>();
  private checked: Audit = { problems: [], unusable: new Set() };
  private readonly caches = new Map<string, Promise<PredictionCache>>();
  private timer?: NodeJS.Timeout;
  private closed = false;

  private constructor(
    public dataset: Dataset,
    public workspace: Workspace,
    readonly scheduler: Scheduler,
  ) {}

  static async open(folder: string, scheduler: Scheduler, workspaceFolder?: string): Promise<Project> {
    const { dataset, workspace } = await openLabelling(folder, { workspace: workspaceFolder });
    const project = new Project(dataset, workspace, scheduler);
    await project.adopt(dataset);
    return project;
  }

  emit(event: ProjectEvent): void {
    for (const listener of this.listeners) listener(event);
  }

  frame(key: string): FrameFiles {
    const frame = this.byKey.get(key);
    if (!frame) throw new Error('That frame is no longer in the dataset');
    return frame;
  }

  announce(frame: FrameFiles): void {
    this.emit({ type: 'frames', frames: [this.summaryOf(frame)] });
  }

  summaryOf(frame: FrameFiles): FrameSummary {
    const { state, revision, tags, seconds } = this.workspace.reviewOf(frame);
    const assessment = this.model.predictions.assessmentOf(frame.key);
    const damaged = this.checked.unusable.size > 0 && this.checked.unusable.has(sourceOf(this.dataset, frame).colour);
    return {
      key: frame.key,
      id: frame.id,
      state: state === 'untouched' && assessment && frame.masks.length === 0 ? 'predicted' : state,
      revision,
      hasDepth: frame.depth !== undefined,
      hasTruth: revision === 0 ? frame.masks.length > 0 : truthOf(this, frame) !== undefined,
      ...assessment,
      ...(damaged && { damaged }),
      ...(revision > 0 && { tags, seconds }),
    };
  }

  async view(): Promise<ProjectView> {
    const { dataset, workspace } = this;
    const models = (await listModels(workspace.folder)).map(({ name }) => name);
    return {
      folder: dataset.root,
      name: basename(dataset.root),
      workspace: workspace.folder,
      frames: dataset.frames.map((frame) => this.summaryOf(frame)),
      emptyReason: dataset.frames.length ? undefined : explainNoFrames(dataset),
      problems: [...workspace.problems, ...this.checked.problems, ...dataset.problems],
      readings: dataset.readings,
      settings: {
        ...workspace.settings,
        model: models.includes(workspace.settings.model) ? workspace.settings.model : 'default',
      },
      modelStamp: this.model.stamp,
      models,
      subfolders: dataset.folders.map(({ path }) => path).slice(0, MOST_SUBFOLDERS),
      device: DEVICE_NAMES[this.scheduler.inference.device],
      jobs: this.jobs.list(),
      tuning: this.tuning,
    };
  }

  async openModel(name: string): Promise<OpenModel> {
    return this.withPredictions(await resolveModel(name, this.workspace.folder));
  }

  async configure(change: Partial<WorkspaceSettings>): Promise<void> {
    if (change.model)
      await this.scheduler.now(async (inference) =>
        inference.run('warmUp', await resolveModel(change.model!, this.workspace.folder), {}),
      );
    await this.workspace.configure(change);
    if ('layout' in change || 'depth' in change) await this.rescan();
    else if (change.model) await this.selectModel();
    if (!('lastFrame' in change)) this.emit({ type: 'changed' });
  }

  async moveTo(workspace: Workspace): Promise<void> {
    this.workspace = workspace;
    await this.selectModel();
    this.emit({ type: 'changed' });
  }

  async close(): Promise<void> {
    this.closed = true;
    clearTimeout(this.timer);
    await this.jobs.cancelAll();
  }

  private async withPredictions(path: string): Promise<OpenModel> {
    const polarities = Object.entries(this.dataset.readings).map(([kind, { polarity }]) => kind + polarity);
    const stamp = digest([await stampOf(path), ...polarities.sort()].join());
    const folder = join(this.workspace.folder, 'predictions', stamp);
    if (!this.caches.has(folder)) this.caches.set(folder, PredictionCache.open(folder));
    return { path, stamp, predictions: await this.caches.get(folder)! };
  }

  /** A workspace from another machine may name a model that is not on this one. */
  private async selectModel(): Promise<void> {
    this.model = await this.openModel(this.workspace.settings.model).catch(() => this.withPredictions(DEFAULT_MODEL));
  }

  private async rescan(): Promise<void> {
    await this.adopt(await scanDataset(this.dataset.root, this.workspace.settings));
  }

  private async adopt(dataset: Dataset): Promise<void> {
    await this.jobs.cancel('check');
    this.dataset = dataset;
    this.byKey = new Map(dataset.frames.map((frame) => [frame.key, frame]));
    await this.selectModel();
    this.schedule(CHECK_DELAY_MILLISECONDS, async () => {
      const checked = await this.jobs.run('check', (progress) => audit(dataset, dataset.frames, progress, 2));
      if (!checked) return;
      const changed = checked.problems.length + this.checked.problems.length > 0;
      this.checked = checked;
      if (changed) this.emit({ type: 'changed' });
      this.watch();
    });
  }

  /** Polls, because change notifications do not cross network drives. */
  private watch(): void {
    this.schedule(WATCH_MILLISECONDS + this.dataset.folders.length, async () => {
      if (this.listeners.size === 0 || !(await hasChanged(this.dataset.root, this.dataset.folders)))
        return this.watch();
      await this.rescan();
      this.emit({ type: 'changed' });
    });
  }

  private schedule(milliseconds: number, action: () => Promise<void>): void {
    clearTimeout(this.timer);
    if (this.closed) return;
    const report = (error: unknown): void => {
      this.emit({ type: 'notice', message: `The dataset cannot be read: ${messageOf(error)}` });
      this.schedule(10 * WATCH_MILLISECONDS, async () => this.watch());
    };
    this.timer = setTimeout(() => action().catch(report), milliseconds);
  }
}
