import { existsSync } from 'node:fs';
import { readdir, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf, unlessMissing } from '../errors';
import { MODEL_EXTENSION } from '../inference/catalogue';
import { inTrainingProcess, trainingFrames } from '../training/launch';
import type { TrainingEvent } from '../training/protocol';
import { setUpTensorFlow } from '../training/tensorflow-setup';
import { predictAll } from './frames';
import type { Project } from './project';
import type { Tuning } from './types';

const LEAST_FRAMES = 3;
const LEAST_ACCEPTS_BETWEEN_RUNS = 5;
/** A few more frames teach little once there are many, and every adopted model is kept on disk. */
const LEAST_GROWTH_BETWEEN_RUNS = 0.1;
const MOST_POINTS = 400;
const SEED = 1;

const acceptsSinceRun = new WeakMap<Project, number>();

function update(project: Project, tuning: Tuning): void {
  project.tuning = tuning;
  project.emit({ type: 'tuning', tuning });
}

function nextModelName(folder: string): string {
  let number = 1;
  while (existsSync(join(folder, `tuned-${number}${MODEL_EXTENSION}`))) number++;
  return `tuned-${number}`;
}

/** A checkpoint is of no use once the masks or the model have changed. */
async function removeAbandonedRuns(folder: string, current: string): Promise<void> {
  for (const name of (await unlessMissing(readdir(folder))) ?? []) {
    const path = join(folder, name);
    if (name.endsWith('.unfinished.checkpoint') && !path.startsWith(current)) await rm(path, { force: true });
  }
}

function recorder(project: Project, onProgress: (done: number, total: number) => void): (event: TrainingEvent) => void {
  let first: { step: number; at: number } | undefined;
  return (event) => {
    const { step, steps } = event;
    onProgress(step, steps);
    if (step > 0) first ??= { step, at: Date.now() };
    if (event.validation === undefined && step % Math.ceil(steps / MOST_POINTS)) return;
    const secondsLeft =
      first && step > first.step ? ((Date.now() - first.at) / 1000 / (step - first.step)) * (steps - step) : undefined;
    update(project, { history: [...project.tuning.history, event], secondsLeft });
  };
}

/** Trains on the ground truth so far, and adopts the result if it is better on the held-out frames. */
export async function fineTune(project: Project): Promise<void> {
  if (project.jobs.isRunning('tune')) return;
  acceptsSinceRun.set(project, 0);
  const outcome = await project.jobs
    .run('tune', async ({ signal, onProgress }) => {
      update(project, { history: [], phase: 'Reading the frames' });
      const frames = await trainingFrames(project, SEED, project.model.path);
      if (frames.training.length + frames.validation.length < LEAST_FRAMES)
        throw new Error(`Fine-tuning needs at least ${LEAST_FRAMES} accepted or imported masks`);
      await setUpTensorFlow((phase) => update(project, { history: [], phase }), signal);
      await project.workspace.create();
      const folder = join(project.workspace.folder, 'models');
      // Named after its data and starting point, so that a run that was cut off is found and resumed.
      const out = join(folder, `${frames.identity}-${project.model.stamp}.unfinished`);
      await removeAbandonedRuns(folder, out);
      const from = project.workspace.settings.model;
      const request = { ...frames, start: { model: project.model.path }, out, seed: SEED, resume: true };
      const result = await inTrainingProcess(
        'onFrames',
        request,
        { signal, onEvent: recorder(project, onProgress) },
        true,
      );
      const [model, adopted] = [nextModelName(folder), result.after > result.before];
      await (adopted ? rename(out, join(folder, model + MODEL_EXTENSION)) : rm(out));
      return { ...result, model, from, adopted };
    })
    .catch((error: unknown) => void update(project, { history: project.tuning.history, error: messageOf(error) }));
  if (!project.tuning.error) update(project, { history: project.tuning.history, outcome });
  if (!outcome?.adopted) return;
  await project.jobs.cancel('predict');
  await project.configure({ model: outcome.model });
  project.emit({
    type: 'notice',
    message: `Now using ${outcome.model}: held-out IoU went from ${outcome.before.toFixed(2)} to ${outcome.after.toFixed(2)}`,
  });
  await project.jobs.run('predict', (progress) => predictAll(project, progress));
}

function acceptedCount({ dataset, workspace }: Project): number {
  return dataset.frames.filter((frame) => workspace.reviewOf(frame).state === 'accepted').length;
}

export function noteAccepted(project: Project, count: number): void {
  const accepts = (acceptsSinceRun.get(project) ?? 0) + count;
  acceptsSinceRun.set(project, accepts);
  if (!project.workspace.settings.learnAsYouGo || accepts < LEAST_ACCEPTS_BETWEEN_RUNS) return;
  if (accepts < LEAST_GROWTH_BETWEEN_RUNS * acceptedCount(project)) return;
  fineTune(project).catch((error: unknown) => project.emit({ type: 'notice', message: messageOf(error) }));
}
