import type { Point } from '../../core/raster';
import { polygon } from '../../core/shapes';
import { screenDistance } from './tool';
import type { Tool, ToolContext } from './tool';

/** In screen pixels. A press this close to the first or the last corner closes the polygon. */
const CLOSING_DISTANCE = { first: 8, last: 3 };

function fillOutline({ frame }: ToolContext, corners: Point[], adds: boolean): 'done' {
  if (corners.length > 2) frame.editor.paint(polygon(frame.colour, corners), Number(adds), true);
  return 'done';
}

export const lassoTool: Tool = {
  begin({ at, adds }, context) {
    const corners = [at];
    return {
      move: (pointer) => void corners.push(pointer.at),
      release: () => fillOutline(context, corners, adds),
      draw: (sketch) => sketch.path(corners, adds, true),
    };
  },
};

export const polygonTool: Tool = {
  begin({ at, adds }, context) {
    const corners = [at];
    let cursor = at;
    return {
      move: (pointer) => void (cursor = pointer.at),
      press(pointer) {
        const distanceTo = (corner: Point): number => screenDistance(corner, pointer.at, context.viewport);
        const closes =
          distanceTo(corners[0]) < CLOSING_DISTANCE.first ||
          distanceTo(corners[corners.length - 1]) < CLOSING_DISTANCE.last;
        return closes && corners.length > 2 ? fillOutline(context, corners, adds) : void corners.push(pointer.at);
      },
      release: () => undefined,
      confirm: () => void fillOutline(context, corners, adds),
      draw(sketch) {
        sketch.path([...corners, cursor], adds, true);
        for (const corner of corners) sketch.dot(corner, adds);
      },
    };
  },
};
