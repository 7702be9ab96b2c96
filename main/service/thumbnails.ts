import * as z from 'zod';
import { colourise } from '../../core/colour-maps';
import { nearnessOf } from '../../core/frame';
import { withOverlay } from '../../core/overlay';
import { threshold } from '../../core/raster';
import type { Colour, Mask, Size } from '../../core/raster';
import { resizeNearest } from '../../core/resample';
import { encodeJpeg } from '../codecs/encode';
import { sourceOf } from '../dataset/dataset';
import type { FrameFiles } from '../dataset/dataset';
import { loadFrame, loadShape, loadSmallColour } from '../dataset/load';
import { cachedPrediction, predictionOf, savedMaskOf } from './frames';
import { predictorFor, sourceSchema, truthMaskOf } from './inspection';
import type { Project } from './project';

export const thumbnailSchema = z.object({
  side: z.int().min(16).max(1024),
  /** `known` shows whatever mask there is; `predicted` has one made where there is none. A source shows its errors. */
  show: z.union([z.enum(['known', 'predicted', 'depth']), sourceSchema]),
});
export type Thumbnail = z.infer<typeof thumbnailSchema>;

function fitted({ width, height }: Size, side: number): Size {
  const scale = side / Math.max(width, height);
  return { width: Math.max(1, Math.round(width * scale)), height: Math.max(1, Math.round(height * scale)) };
}

async function draw(project: Project, frame: FrameFiles, { side, show }: Thumbnail): Promise<Colour> {
  const source = sourceOf(project.dataset, frame);
  const shape = await loadShape(source.colour);
  const size = fitted(shape, side);
  const depth = show === 'depth' && (await loadFrame(source)).depth;
  if (depth) return colourise(nearnessOf(depth, size));

  let mask: Mask | undefined, truth: Mask | undefined;
  if (typeof show === 'object') {
    const saliency = await (await predictorFor(project, show))(frame, shape);
    [mask, truth] = [saliency && threshold(resizeNearest(saliency, size)), await truthMaskOf(project, frame)];
  } else {
    mask = (await savedMaskOf(project, frame, shape).catch(() => undefined))?.mask;
    const prediction = mask
      ? undefined
      : await (show === 'predicted' ? predictionOf(project, frame, 'later') : cachedPrediction(project, frame));
    mask ??= prediction && threshold(resizeNearest(prediction.saliency, size));
  }
  const colour = await loadSmallColour(source.colour, size);
  return mask ? withOverlay(colour, resizeNearest(mask, size), truth && resizeNearest(truth, size)) : colour;
}

export async function thumbnailOf(project: Project, frame: FrameFiles, request: Thumbnail): Promise<Buffer> {
  return encodeJpeg(await draw(project, frame, request), 82);
}
