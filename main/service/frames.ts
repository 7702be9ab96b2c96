import { threshold } from '../../core/raster';
import type { Mask } from '../../core/raster';
import type { Origin } from '../../core/review';
import { forEachItem } from '../concurrency';
import type { Progress } from '../concurrency';
import { maskPathsOf, sourceOf } from '../dataset/dataset';
import type { FrameFiles } from '../dataset/dataset';
import { loadFrame, loadMask, loadShape } from '../dataset/load';
import type { Shape } from '../dataset/load';
import { FileError, problemOf } from '../errors';
import { stampOf } from '../files';
import type { Inference } from '../inference/inference';
import type { Prediction } from '../workspace/predictions';
import type { OpenModel, Project } from './project';
import type { FrameData } from './types';

/** `now`: the user is waiting. `soon`: they will click on this frame. `later`: a job over many frames. */
export type Urgency = 'now' | 'soon' | 'later';

export async function savedMaskOf(
  { dataset, workspace }: Project,
  frame: FrameFiles,
  colour: Shape,
): Promise<{ mask: Mask; origin: Origin } | undefined> {
  const working = workspace.workingMaskOf(frame);
  if (working) return { mask: await loadMask([working], colour), origin: workspace.reviewOf(frame).origin ?? 'edited' };
  return frame.masks.length
    ? { mask: await loadMask(maskPathsOf(dataset, frame), colour), origin: 'imported' }
    : undefined;
}

export async function frameData(project: Project, frame: FrameFiles): Promise<FrameData> {
  const [{ colour, depth, problem }, review] = await Promise.all([
    loadFrame(sourceOf(project.dataset, frame)),
    project.workspace.refresh(frame),
  ]);
  const problems = problem ? [problem] : [];
  const saved = await savedMaskOf(project, frame, colour).catch(
    (error: unknown) => void problems.push(problemOf(error, frame.colour)),
  );
  return { colour, depth, review, saved, problems };
}

function filesStamp(project: Project, frame: FrameFiles): Promise<string> {
  const { colour, depth = colour } = sourceOf(project.dataset, frame);
  return stampOf(colour, depth).catch(() => '');
}

export async function cachedPrediction(
  project: Project,
  frame: FrameFiles,
  model = project.model,
): Promise<Prediction | undefined> {
  return model.predictions.get(frame.key, await filesStamp(project, frame));
}

export async function predictionOf(
  project: Project,
  frame: FrameFiles,
  urgency: Urgency,
  model: OpenModel = project.model,
): Promise<Prediction> {
  const stamp = await filesStamp(project, frame);
  const cached = await model.predictions.get(frame.key, stamp);
  if (cached) return cached;
  const predict = (inference: Inference): Promise<Prediction> =>
    inference.run('predict', model.path, { source: sourceOf(project.dataset, frame), keep: urgency !== 'later' });
  const prediction = await (urgency === 'now' ? project.scheduler.now(predict) : project.scheduler.later(predict));
  const kept = project.workspace
    .create()
    .catch(() => {})
    .then(() => model.predictions.put(frame.key, stamp, prediction))
    .then(() => project.announce(frame));
  if (urgency !== 'now') await kept;
  return prediction;
}

function skippingDamaged(error: unknown): void {
  if (!(error instanceof FileError)) throw error;
}

/** Predictions live beside the user's masks and never in their place, so this cannot replace any work. */
export function predictAll(project: Project, progress: Progress): Promise<void> {
  return forEachItem(
    project.dataset.frames,
    2,
    (frame) => predictionOf(project, frame, 'later').then(() => {}, skippingDamaged),
    progress,
  );
}

/** Accepts frames as the grid shows them, and gives the keys of those that were damaged or have changed since. */
export async function acceptAsShown(
  project: Project,
  shown: { key: string; revision: number }[],
  writer: string,
  progress: Progress,
): Promise<string[]> {
  const skipped = new Set(shown.map(({ key }) => key));
  const accept = async ({ key, revision }: { key: string; revision: number }): Promise<void> => {
    const frame = project.frame(key);
    const saved = await savedMaskOf(project, frame, await loadShape(sourceOf(project.dataset, frame).colour));
    const work = saved ?? {
      mask: threshold((await predictionOf(project, frame, 'later')).saliency),
      origin: 'model' as const,
    };
    if (!(await project.workspace.save(frame, { base: revision, writer, state: 'accepted', work })).conflict)
      skipped.delete(key);
    project.announce(frame);
  };
  await forEachItem(shown, 4, (item) => accept(item).catch(skippingDamaged), progress);
  return [...skipped];
}
