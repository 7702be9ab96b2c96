import type { Polarity } from '../../core/depth';
import type { FrameSummary, ProjectView } from '../../main/service/types';

export const POLARITIES: Record<Polarity, string> = {
  'near-is-small': 'small values are near',
  'near-is-large': 'large values are near',
};
export const UNITS = {
  metres: 1,
  centimetres: 0.01,
  millimetres: 0.001,
  '1/5000 m (TUM)': 0.0002,
  '0.1 mm': 0.0001,
  '1/256 m (KITTI)': 1 / 256,
};

export function describeFrames(frames: FrameSummary[]): string {
  const count = (has: 'hasDepth' | 'hasTruth'): number => frames.filter((frame) => frame[has]).length;
  return `${frames.length} ${frames.length === 1 ? 'frame' : 'frames'}, ${count('hasDepth')} with depth, ${count('hasTruth')} with ground truth.`;
}

export function describeDepth(readings: ProjectView['readings']): string[] {
  return Object.entries(readings).map(([kind, { polarity, metresPerUnit }]) => {
    const unit = Object.entries(UNITS).find(([, metres]) => metres === metresPerUnit)?.[0];
    return `${kind} depth${unit ? ` in ${unit}` : ''}, ${POLARITIES[polarity]}`;
  });
}
