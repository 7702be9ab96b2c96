import type { Frame } from '../../core/frame';
import { meanDifference } from '../../core/raster';
import type { Saliency } from '../../core/raster';
import { renderedFrame } from '../../core/trial-frames';
import { readModel } from '../../models/model';
import { openPredictor } from '../../models/predictor';
import type { Device, Predictor } from '../../models/predictor';

export interface Engine {
  model: string;
  device: Device;
  threads?: number;
  /** Frames that a GPU takes at once. */
  batch?: number;
}

export interface OpenEngine {
  predictor: Predictor;
  takesHints: boolean;
}

/** In grey levels, on average. */
const MOST_HALF_DIFFERENCE = 0.5;

let trialFrame: Frame | undefined;

export async function trialMap(predictor: Predictor): Promise<Saliency> {
  const frame = (trialFrame ??= renderedFrame(1, { width: 160, height: 120 }));
  return predictor.saliency(await predictor.decode(await predictor.encode(frame)), frame);
}

/** Whether float16 is safe depends on the model and on the device, so it has to give the map that float32 gives. */
async function halvedIfSafe(full: Predictor, openHalf: () => Promise<Predictor>): Promise<Predictor> {
  const half = await openHalf().catch(() => undefined);
  const map = half && (await trialMap(half).catch(() => undefined));
  const safe = map && meanDifference(map, await trialMap(full)) <= MOST_HALF_DIFFERENCE;
  await (safe ? full : half)?.dispose();
  return safe ? half : full;
}

export async function openEngine({ model: path, device, threads, batch }: Engine): Promise<OpenEngine> {
  const model = await readModel(path);
  const full = await openPredictor(model, device, { threads, batch });
  return {
    predictor: batch
      ? await halvedIfSafe(full, () => openPredictor(model, device, { threads, batch, half: true }))
      : full,
    takesHints: model.architecture.name === 'studio',
  };
}
