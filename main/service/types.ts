import type { Frame } from '../../core/frame';
import type { Mask } from '../../core/raster';
import type { Origin, Review, State } from '../../core/review';
import type { Assessment } from '../../core/risk';
import type { DepthReadings } from '../dataset/depth-reading';
import type { Problem } from '../errors';
import type { TrainingEvent, TrainingResult } from '../training/protocol';
import type { WorkspaceSettings } from '../workspace/workspace';

export type { Evaluation } from '../evaluation/evaluation';
export type { ExportResult } from '../export/export';
export type { ExportOptions } from '../export/options';
export type { Api } from './api';
export type { PredictionSource } from './inspection';
export type { Thumbnail } from './thumbnails';
export type { Problem };

export interface FrameSummary extends Partial<Assessment> {
  key: string;
  id: string;
  state: State;
  revision: number;
  hasDepth: boolean;
  hasTruth: boolean;
  damaged?: boolean;
  tags?: string[];
  seconds?: number;
}

export interface ProjectView {
  folder: string;
  name: string;
  workspace: string;
  frames: FrameSummary[];
  /** Why there are no frames, if there are none. */
  emptyReason?: string;
  problems: Problem[];
  readings: DepthReadings;
  settings: WorkspaceSettings;
  /** Changes whenever predictions do. */
  modelStamp: string;
  models: string[];
  subfolders: string[];
  device: string;
  jobs: Job[];
  tuning: Tuning;
}

export interface FrameData extends Frame {
  review: Review;
  /** The working mask, else the dataset's own. */
  saved?: { mask: Mask; origin: Origin };
  problems: Problem[];
}

export type JobName = 'check' | 'predict' | 'export' | 'evaluate' | 'tune' | 'accept';

export interface Job {
  name: JobName;
  done: number;
  total: number;
}

export interface Tuning {
  /** What is going on before the first step. */
  phase?: string;
  history: TrainingEvent[];
  secondsLeft?: number;
  outcome?: TrainingResult & { model: string; from: string; adopted: boolean };
  error?: string;
}

export type ProjectEvent =
  | { type: 'frames'; frames: FrameSummary[] }
  | { type: 'jobs'; jobs: Job[] }
  | { type: 'tuning'; tuning: Tuning }
  | { type: 'notice'; message: string }
  | { type: 'changed' };
