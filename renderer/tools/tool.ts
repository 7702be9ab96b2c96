import type { Mark } from '../../core/marks';
import type { Box, Point } from '../../core/raster';
import type { Sketch } from '../canvas/sketch';
import type { Viewport } from '../canvas/viewport';
import type { OpenFrame } from '../editing/open-frame';

export type ToolName = 'smart' | 'brush' | 'eraser' | 'wand' | 'range' | 'polygon' | 'lasso' | 'fill';

export interface Pointer {
  at: Point;
  adds: boolean;
  shift: boolean;
  /** From 0 to 1. A mouse always presses fully. */
  pressure: number;
}

export interface ToolContext {
  frame: OpenFrame;
  viewport: Viewport;
  settings: { brushSize: number; stopsAtEdges: boolean; edgeTolerance: number };
  smartMark(mark: Mark): void;
  smartBox(box: Box): void;
}

/**
 * One use of a tool, from the first press on. It writes to the frame's editor and nothing else: the stage commits
 * what it wrote when it is `done`, and rolls it back on Escape.
 */
export interface Gesture {
  move?(pointer: Pointer): void;
  /** A further press, for gestures that outlast the first. */
  press?(pointer: Pointer): 'done' | undefined;
  release(): 'done' | undefined;
  /** Called when the gesture is cancelled, to stop whatever it still has scheduled. */
  abandon?(): void;
  /** Enter. */
  confirm?(): void;
  draw?(sketch: Sketch): void;
}

export interface Tool {
  begin(pointer: Pointer, context: ToolContext): Gesture;
  /** Replaces the system's cursor. */
  drawCursor?(sketch: Sketch, pointer: Pointer, context: ToolContext): void;
}

export function screenDistance(a: Point, b: Point, { zoom }: Viewport): number {
  return Math.hypot(a.x - b.x, a.y - b.y) * zoom;
}
