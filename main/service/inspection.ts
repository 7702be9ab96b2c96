import { basename } from 'node:path';
import * as z from 'zod';
import { measure } from '../../core/metrics/scores';
import type { Measured } from '../../core/metrics/scores';
import type { Mask, Saliency, Size } from '../../core/raster';
import type { Progress } from '../concurrency';
import { sourceOf } from '../dataset/dataset';
import type { FrameFiles } from '../dataset/dataset';
import { loadShape, loadMask } from '../dataset/load';
import { evaluate, imagesIn, readSaliency } from '../evaluation/evaluation';
import type { Evaluation } from '../evaluation/evaluation';
import { labelledFrames, truthOf } from '../workspace/labels';
import { predictionOf } from './frames';
import type { Project } from './project';

/** Whose predictions: a model's, or those in a folder. */
export const sourceSchema = z.union([z.object({ model: z.string() }), z.object({ directory: z.string() })]);
export type PredictionSource = z.infer<typeof sourceSchema>;

type Predict = (frame: FrameFiles, size: Size) => Promise<Saliency | undefined>;

export async function predictorFor(project: Project, source: PredictionSource): Promise<Predict> {
  if ('model' in source) {
    const model = await project.openModel(source.model);
    return async (frame) => (await predictionOf(project, frame, 'later', model)).saliency;
  }
  const files = await imagesIn(source.directory);
  return async ({ id }, size) => (files.has(id) ? readSaliency(files.get(id)!, size) : undefined);
}

export async function truthMaskOf(project: Project, frame: FrameFiles): Promise<Mask | undefined> {
  const truth = truthOf(project, frame);
  return truth && loadMask(truth.paths, await loadShape(sourceOf(project.dataset, frame).colour));
}

export async function evaluateSource(
  project: Project,
  source: PredictionSource,
  progress: Progress,
): Promise<Evaluation> {
  const frames = labelledFrames(project);
  if (frames.length === 0) throw new Error('No frame has ground truth yet. Accept some masks first');
  const predict = await predictorFor(project, source);
  const measureFrame = async (frame: FrameFiles): Promise<Measured | undefined> => {
    const truth = await truthMaskOf(project, frame);
    const prediction = truth && (await predict(frame, truth));
    return truth && prediction && measure(prediction, truth);
  };
  return evaluate('model' in source ? source.model : basename(source.directory), frames, measureFrame, progress, 2);
}
