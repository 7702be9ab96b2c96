import { stopAtEdges } from '../../core/editing/depth-selection';
import type { Point } from '../../core/raster';
import { capsule } from '../../core/shapes';
import type { Pointer, Tool } from './tool';

const LIGHTEST_TOUCH = 0.15;

/** An eraser is a brush whose buttons are the other way round. */
export function brush(erases: boolean): Tool {
  return {
    drawCursor: (sketch, { at, adds }, { settings }) => sketch.ring(at, settings.brushSize / 2, adds !== erases),

    begin(first, { frame, settings }) {
      const value = Number(first.adds !== erases);
      let last = first.at;
      const move = ({ at, pressure }: Pointer): void => {
        const radius = (settings.brushSize / 2) * Math.max(LIGHTEST_TOUCH, pressure);
        // Short pieces keep each box small on a fast diagonal, and let an edge-aware stroke follow what is under it.
        const pieces = Math.max(
          1,
          Math.ceil(
            Math.hypot(at.x - last.x, at.y - last.y) /
              (settings.stopsAtEdges ? Math.max(1, radius / 2) : Math.max(64, 2 * radius)),
          ),
        );
        const along = (piece: number): Point => ({
          x: last.x + ((at.x - last.x) * piece) / pieces,
          y: last.y + ((at.y - last.y) * piece) / pieces,
        });
        for (let piece = 1; piece <= pieces; piece++) {
          const dab = capsule(frame.colour, along(piece - 1), along(piece), radius);
          frame.editor.paint(
            settings.stopsAtEdges
              ? stopAtEdges(dab, along(piece), frame.colour, frame.nearness, settings.edgeTolerance)
              : dab,
            value,
            true,
          );
        }
        last = at;
      };
      move(first);
      return { move, release: () => 'done' };
    },
  };
}
