import { resolve } from 'node:path';
import type { Origin } from '../../core/review';
import { explainNoFrames, maskPathsOf, scanDataset } from '../dataset/dataset';
import type { Dataset, FrameFiles } from '../dataset/dataset';
import type { DepthOverride } from '../dataset/depth-reading';
import type { Layout } from '../dataset/roles';
import { workspaceFolderOf } from './location';
import { Workspace } from './workspace';

/** A dataset with the user's work on it. */
export interface Labelling {
  dataset: Dataset;
  workspace: Workspace;
}

export interface Truth {
  paths: string[];
  origin: Origin;
}

export interface OpenOptions {
  workspace?: string;
  depth?: DepthOverride;
  layout?: Layout;
}

export async function openLabelling(folder: string, options: OpenOptions = {}): Promise<Labelling> {
  const workspace = await Workspace.open(await workspaceFolderOf(resolve(folder), options.workspace));
  const { layout, depth } = workspace.settings;
  return {
    workspace,
    dataset: await scanDataset(folder, { layout: options.layout ?? layout, depth: { ...depth, ...options.depth } }),
  };
}

export async function openFrames(folder: string, options?: OpenOptions): Promise<Labelling> {
  const labelling = await openLabelling(folder, options);
  if (labelling.dataset.frames.length === 0) throw new Error(explainNoFrames(labelling.dataset));
  return labelling;
}

/** Ground truth is the mask last accepted, else the dataset's own. A prediction or an unaccepted edit never is. */
export function truthOf({ dataset, workspace }: Labelling, frame: FrameFiles): Truth | undefined {
  const { state, accepted } = workspace.reviewOf(frame);
  if (state === 'excluded') return undefined;
  const last = accepted.at(-1);
  if (last) return { paths: [workspace.acceptedMaskOf(frame, last.revision)], origin: last.origin };
  return frame.masks.length > 0 ? { paths: maskPathsOf(dataset, frame), origin: 'imported' } : undefined;
}

export function labelledFrames(labelling: Labelling): (FrameFiles & { truth: Truth })[] {
  return labelling.dataset.frames.flatMap((frame) => {
    const truth = truthOf(labelling, frame);
    return truth ? [{ ...frame, truth }] : [];
  });
}
