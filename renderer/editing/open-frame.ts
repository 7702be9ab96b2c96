import { shallowReactive } from 'vue';
import { MaskEditor } from '../../core/editing/editor';
import { nearnessOf } from '../../core/frame';
import type { Depth, Frame } from '../../core/frame';
import { DEFAULT_THRESHOLD, emptyMask, threshold, wholeBox } from '../../core/raster';
import type { Box, Colour, Field, Mask } from '../../core/raster';
import type { Origin, Review } from '../../core/review';
import type { FrameData, Problem } from '../../main/service/types';
import type { Output } from '../service/client';

export interface FrameStatus {
  review: Review;
  /** Absent while the frame has no mask at all. */
  origin?: Origin;
  canUndo: boolean;
  canRedo: boolean;
  prediction?: Output<'predict'>;
  threshold: number;
  /** How many answers of the model are awaited. */
  busy: number;
}

/** A frame's pixels and its mask. Only `status` is reactive. */
export class OpenFrame implements Frame {
  readonly colour: Colour;
  readonly depth?: Depth;
  readonly problems: Problem[];
  readonly status: FrameStatus;
  readonly onPixels = new Set<(box: Box) => void>();
  editor!: MaskEditor<Origin | undefined>;
  /** Counts what the user did by hand. A model's answer from before the last of them is dropped. */
  manualEdits = 0;
  /** The model's answers are applied one after another. */
  modelWork: Promise<unknown> = Promise.resolve();
  seconds: number;
  private nearnessField?: Field;

  constructor(
    readonly folder: string,
    readonly key: string,
    readonly id: string,
    { colour, depth, review, saved, problems }: FrameData,
  ) {
    [this.colour, this.depth, this.problems, this.seconds] = [colour, depth, problems, review.seconds];
    this.status = shallowReactive({ review, canUndo: false, canRedo: false, threshold: DEFAULT_THRESHOLD, busy: 0 });
    this.startFrom(saved?.mask ?? emptyMask(colour), saved?.origin);
  }

  get address(): { folder: string; key: string } {
    return { folder: this.folder, key: this.key };
  }

  get nearness(): Field | undefined {
    return (this.nearnessField ??= this.depth && nearnessOf(this.depth));
  }

  get bytes(): number {
    return this.editor.mask.data.length * (this.depth ? 22 : 10) + this.editor.undoBytes;
  }

  /** Shows a prediction on a frame that has no mask and that the user has not touched. That is no edit, so nothing is saved. */
  offer(prediction: Output<'predict'>): void {
    this.status.prediction = prediction;
    if (!this.status.origin && this.manualEdits === 0 && this.editor.revision === 0)
      this.startFrom(threshold(prediction.saliency), 'model');
  }

  refreshStatus(): void {
    const { note: origin, canUndo, canRedo } = this.editor;
    Object.assign(this.status, { origin, canUndo, canRedo });
  }

  private startFrom(mask: Mask, origin: Origin | undefined): void {
    this.editor = new MaskEditor(mask, origin);
    this.editor.onChange = (box): void => this.onPixels.forEach((listener) => listener(box));
    this.editor.onChange(wholeBox(mask));
    this.refreshStatus();
  }
}
