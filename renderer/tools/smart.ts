import { boxWithin, contains, wholeBox } from '../../core/raster';
import type { Point } from '../../core/raster';
import { polygon } from '../../core/shapes';
import { screenDistance } from './tool';
import type { Gesture, Pointer, Tool, ToolContext } from './tool';

/** In screen pixels. Less than this is a click by an unsteady hand. */
const LEAST_DRAG = 5;

function scribble({ at, adds }: Pointer, { frame, viewport, smartMark }: ToolContext): Gesture {
  const points = [at];
  return {
    move(pointer) {
      if (screenDistance(pointer.at, points[points.length - 1], viewport) >= LEAST_DRAG) points.push(pointer.at);
    },
    release() {
      const inside = points.filter((point) => contains(wholeBox(frame.colour), point));
      if (inside.length > 0) smartMark({ points: inside, adds });
      return 'done';
    },
    draw: (sketch) => (points.length > 1 ? sketch.path(points, adds) : sketch.dot(at, adds)),
  };
}

function box({ at: start, adds }: Pointer, { frame, smartBox }: ToolContext): Gesture {
  let end = start;
  const corners = (): Point[] => [start, { x: end.x, y: start.y }, end, { x: start.x, y: end.y }];
  return {
    move: ({ at }) => void (end = at),
    release() {
      const drawn = boxWithin(
        frame.colour,
        Math.min(start.x, end.x),
        Math.min(start.y, end.y),
        Math.max(start.x, end.x),
        Math.max(start.y, end.y),
      );
      if (!adds) frame.editor.paint(polygon(frame.colour, corners()), 0, true);
      else if (drawn.width > 2 && drawn.height > 2) smartBox(drawn);
      return 'done';
    },
    draw: (sketch) => sketch.path(corners(), adds, true),
  };
}

export const smartTool: Tool = { begin: (pointer, context) => (pointer.shift ? box : scribble)(pointer, context) };
