import type { Point } from '../../core/raster';
import type { Viewport } from './viewport';

const [ADDS, REMOVES] = ['#4ade80', '#ff4d6d'];

/** Draws a tool's cursor and guides, given in image pixels, so that they show on any background. */
export class Sketch {
  constructor(
    private readonly context: CanvasRenderingContext2D,
    private readonly viewport: Viewport,
  ) {}

  path(points: readonly Point[], adds: boolean, closed = false): void {
    this.context.beginPath();
    for (const { left, top } of points.map((point) => this.viewport.toScreen(point))) this.context.lineTo(left, top);
    if (closed) this.context.closePath();
    this.stroke(adds ? ADDS : REMOVES, 1.5);
  }

  /** The radius is in image pixels. */
  ring(centre: Point, radius: number, adds: boolean): void {
    this.circle(centre, Math.max(1, radius * this.viewport.zoom));
    this.stroke(adds ? '#fff' : REMOVES, 1);
  }

  dot(centre: Point, adds: boolean): void {
    this.circle(centre, 3.5);
    this.stroke('#fff', 2);
    this.context.fillStyle = adds ? ADDS : REMOVES;
    this.context.fill();
  }

  private circle(centre: Point, radius: number): void {
    const { left, top } = this.viewport.toScreen(centre);
    this.context.beginPath();
    this.context.arc(left, top, radius, 0, 2 * Math.PI);
  }

  private stroke(colour: string, width: number): void {
    Object.assign(this.context, { lineJoin: 'round', lineWidth: width + 1.5, strokeStyle: '#000a' }).stroke();
    Object.assign(this.context, { lineWidth: width, strokeStyle: colour }).stroke();
  }
}
