import type { Mark } from '../marks';
import { boxWithin, crop, emptyMask, joinBoxes, paste, wholeBox } from '../raster';
import type { Box, Mask } from '../raster';
import type { Region } from '../shapes';

const TILE = 64;
const UNDO_BYTES = 64 * 2 ** 20;

interface Tile {
  box: Box;
  mask: Mask;
  pinned: Mask;
}

/** The other state of whatever one edit changed. Undoing and redoing both swap it with the present. */
interface Step<Note> {
  tiles: Map<number, Tile>;
  marks: readonly Mark[];
  note: Note;
}

/**
 * A mask with its history. Every tool writes through `paint` or `replace`, and what is written between two calls
 * of `commit` is one undo step. `note` is whatever else the caller wants undone along with the pixels.
 */
export class MaskEditor<Note = undefined> {
  /** Pixels that were drawn by hand. The model may not change them. */
  readonly pinned: Mask;
  marks: readonly Mark[] = [];
  /** Grows with every change, so that a late result can tell that it is late. */
  revision = 0;
  onChange?: (box: Box) => void;

  private open: Step<Note>;
  private readonly undone: Step<Note>[] = [];
  private readonly done: Step<Note>[] = [];

  constructor(
    readonly mask: Mask,
    public note: Note,
    private readonly undoLimit = UNDO_BYTES,
  ) {
    this.pinned = emptyMask(mask);
    this.open = this.newStep();
  }

  get canUndo(): boolean {
    return this.done.length > 0;
  }

  get canRedo(): boolean {
    return this.undone.length > 0;
  }

  get isEditing(): boolean {
    return this.open.tiles.size > 0;
  }

  get undoBytes(): number {
    return [...this.done, ...this.undone].reduce((sum, step) => sum + 2 * TILE * TILE * step.tiles.size, 0);
  }

  paint({ box, pixels }: Region, value: number, byHand = false): void {
    const pin = Number(byHand);
    const [mask, pinned] = [this.mask.data, this.pinned.data];
    this.editTiles(box, (part, touch) => {
      for (let y = part.y; y < part.y + part.height; y++) {
        const from = (y - box.y) * box.width - box.x;
        const to = y * this.mask.width;
        for (let x = part.x; x < part.x + part.width; x++) {
          if (!pixels.data[from + x] || (mask[to + x] === value && pinned[to + x] >= pin)) continue;
          touch();
          mask[to + x] = value;
          pinned[to + x] = pin;
        }
      }
    });
  }

  /** With `startOver`, earlier brushwork and clicks no longer bind the model. */
  replace(next: Mask, startOver = false): void {
    const [mask, pinned] = [this.mask.data, this.pinned.data];
    if (startOver) this.marks = [];
    this.editTiles(wholeBox(this.mask), (part, touch) => {
      for (let y = part.y; y < part.y + part.height; y++) {
        for (let i = y * next.width + part.x, end = i + part.width; i < end; i++) {
          if (mask[i] === next.data[i] && !(startOver && pinned[i])) continue;
          touch();
          mask[i] = next.data[i];
          pinned[i] = 0;
        }
      }
    });
  }

  /** Closes the step. Says whether it changed anything. */
  commit(note: Note = this.note): boolean {
    if (!this.isEditing) {
      this.marks = this.open.marks;
      return false;
    }
    this.done.push({ ...this.open, note: this.note });
    this.note = note;
    this.undone.length = 0;
    while (this.done.length > 1 && this.undoBytes > this.undoLimit) this.done.shift();
    this.open = this.newStep();
    return true;
  }

  /** Takes back what was written since the last commit. */
  cancel(): void {
    this.swap({ ...this.open, note: this.note });
  }

  undo(): boolean {
    return this.travel(this.done, this.undone);
  }

  redo(): boolean {
    return this.travel(this.undone, this.done);
  }

  private travel(from: Step<Note>[], to: Step<Note>[]): boolean {
    this.cancel();
    const step = from.pop();
    if (step) to.push(this.swap(step));
    return step !== undefined;
  }

  private newStep(): Step<Note> {
    return { tiles: new Map(), marks: this.marks, note: this.note };
  }

  private copyTile(box: Box): Tile {
    return { box, mask: crop(this.mask, box), pinned: crop(this.pinned, box) };
  }

  private swap(step: Step<Note>): Step<Note> {
    const present = this.newStep();
    let changed: Box | undefined;
    for (const [key, { box, mask, pinned }] of step.tiles) {
      present.tiles.set(key, this.copyTile(box));
      paste(this.mask, mask, box);
      paste(this.pinned, pinned, box);
      changed = joinBoxes(changed, box);
    }
    this.marks = step.marks;
    this.note = step.note;
    this.open = this.newStep();
    this.announce(changed);
    return present;
  }

  /** Visits `box` tile by tile. `edit` calls `touch` before it changes a pixel, which saves the tile once a step. */
  private editTiles(box: Box, edit: (part: Box, touch: () => void) => void): void {
    let changed: Box | undefined;
    for (let top = box.y - (box.y % TILE); top < box.y + box.height; top += TILE) {
      for (let left = box.x - (box.x % TILE); left < box.x + box.width; left += TILE) {
        const [right, bottom] = [Math.min(left + TILE, box.x + box.width), Math.min(top + TILE, box.y + box.height)];
        const part = boxWithin(this.mask, Math.max(left, box.x), Math.max(top, box.y), right, bottom);
        const key = top * this.mask.width + left;
        let touched = false;
        edit(part, () => {
          if (touched) return;
          touched = true;
          changed = joinBoxes(changed, part);
          if (!this.open.tiles.has(key))
            this.open.tiles.set(key, this.copyTile(boxWithin(this.mask, left, top, left + TILE, top + TILE)));
        });
      }
    }
    this.announce(changed);
  }

  private announce(changed: Box | undefined): void {
    if (!changed) return;
    this.revision++;
    this.onChange?.(changed);
  }
}
