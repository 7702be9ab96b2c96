import { findComponents } from '../../core/components';
import type { Frame } from '../../core/frame';
import { Random } from '../../core/random';
import { threshold } from '../../core/raster';
import type { Raster } from '../../core/raster';
import type { Tap } from '../networks/studio';
import type { Values } from '../ops';
import type { Subject } from './corrections';

/** One view of a frame, with all that a training step needs. */
export interface Example extends Subject {
  planes: Float32Array;
  taps: Values<Tap>;
  /** A close-up has no salient object of its own, so it only teaches corrections. */
  closeUp: boolean;
}

export function objectsOf(truth: Raster<Uint8Array>): Raster<Uint8Array> {
  const { labels } = findComponents(threshold(truth));
  return { ...labels, data: new Uint8Array(labels.data.map((label) => Math.min(label, 200))) };
}

export interface LabelledFrames {
  count: number;
  /** The truth runs from 0 to 255. */
  load(index: number): Promise<{ frame: Frame; truth: Raster<Uint8Array> }>;
}

/** Which of `count` items comes after `seen` others. Each comes once in an epoch, in a new order. */
export function drawnInEpochs(seen: number, count: number, seed: number): number {
  return new Random(seed, -1 - Math.floor(seen / count)).shuffled(Array.from({ length: count }, (_, index) => index))[
    seen % count
  ];
}
