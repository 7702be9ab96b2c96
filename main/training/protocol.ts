import type { PaperArchitecture } from '../../models/networks/paper';
import type { FrameSource } from '../dataset/load';

export interface TrainingFrame {
  id: string;
  key: string;
  source: FrameSource;
  truth: string[];
}

export interface RunRequest {
  out: string;
  seed: number;
  resume: boolean;
  steps?: number;
}

export interface FramesRequest extends RunRequest {
  training: TrainingFrame[];
  validation: TrainingFrame[];
  /** Changes with the frames or their masks. */
  identity: string;
  /** A model file to go on from, or one of the paper's networks from ImageNet weights. */
  start: { model: string } | { architecture: PaperArchitecture; backbone?: string };
  batch?: number;
}

export interface RecipeRequest extends RunRequest {
  photos: string;
  pairs: string;
  pairNames: string;
  pairLabels?: string;
  /** A model file to go on from, in place of the backbone. */
  from?: string;
  backbone?: string;
}

export interface TrainingEvent {
  step: number;
  steps: number;
  loss?: number;
  /** The mean IoU of the held-out frames. */
  validation?: number;
}

/** The IoU of each held-out frame. */
export interface TrainingResult {
  frames: { id: string; before: number; after: number }[];
  before: number;
  after: number;
}
