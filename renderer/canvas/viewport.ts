import { boxWithin, clamp, growBox, wholeBox } from '../../core/raster';
import type { Box, Point, Size } from '../../core/raster';

/** CSS pixels from a pane's corner. A plain `Point` is always in image pixels. */
export interface ScreenPoint {
  left: number;
  top: number;
}

const FIT_MARGIN = 16;
const MOST_ZOOM = 64;
/** Above this share of the image, a click looks at all of it, whose features are already there. */
const CROP_SHARE = 0.5;
const SMALLEST_CROP = 96;

/** Where the image lies in a pane. All panes share one, so they zoom and pan together. */
export class Viewport {
  zoom = 1;
  origin: ScreenPoint = { left: 0, top: 0 };
  private image: Size = { width: 1, height: 1 };
  private pane: Size = { width: 1, height: 1 };
  private fitted = true;

  /** Frames of one size keep the zoom, so that a sequence can be followed closely. */
  setSizes(image: Size, pane: Size): void {
    const refit = this.fitted || image.width !== this.image.width || image.height !== this.image.height;
    this.origin = {
      left: this.origin.left + (pane.width - this.pane.width) / 2,
      top: this.origin.top + (pane.height - this.pane.height) / 2,
    };
    [this.image, this.pane] = [{ width: image.width, height: image.height }, pane];
    if (refit) this.fit();
  }

  fit(): void {
    const { image, pane } = this;
    this.zoom = this.fittingZoom();
    this.origin = {
      left: Math.round((pane.width - image.width * this.zoom) / 2),
      top: Math.round((pane.height - image.height * this.zoom) / 2),
    };
    this.fitted = true;
  }

  zoomBy(factor: number, about: ScreenPoint = { left: this.pane.width / 2, top: this.pane.height / 2 }): void {
    const { x, y } = this.toImage(about);
    this.zoom = clamp(this.zoom * factor, Math.min(1, this.fittingZoom() / 2), MOST_ZOOM);
    this.origin = { left: about.left - x * this.zoom, top: about.top - y * this.zoom };
    this.fitted = false;
  }

  /** Some of the image always stays in sight. */
  panBy(right: number, down: number): void {
    const keep = (start: number, length: number, room: number): number =>
      clamp(start, 40 - length * this.zoom, room - 40);
    this.origin = {
      left: keep(this.origin.left + right, this.image.width, this.pane.width),
      top: keep(this.origin.top + down, this.image.height, this.pane.height),
    };
    this.fitted = false;
  }

  toImage({ left, top }: ScreenPoint): Point {
    return { x: (left - this.origin.left) / this.zoom, y: (top - this.origin.top) / this.zoom };
  }

  toScreen({ x, y }: Point): ScreenPoint {
    return { left: this.origin.left + x * this.zoom, top: this.origin.top + y * this.zoom };
  }

  /** What the network looks at for a click. */
  clickView(): Box {
    const [from, to] = [
      this.toImage({ left: 0, top: 0 }),
      this.toImage({ left: this.pane.width, top: this.pane.height }),
    ];
    const visible = boxWithin(this.image, from.x, from.y, to.x, to.y);
    if (visible.width * visible.height > CROP_SHARE * this.image.width * this.image.height) return wholeBox(this.image);
    return growBox(visible, Math.max(0, (SMALLEST_CROP - Math.min(visible.width, visible.height)) / 2), this.image);
  }

  private fittingZoom(): number {
    return Math.max(
      1e-3,
      Math.min(
        (this.pane.width - 2 * FIT_MARGIN) / this.image.width,
        (this.pane.height - 2 * FIT_MARGIN) / this.image.height,
      ),
    );
  }
}
