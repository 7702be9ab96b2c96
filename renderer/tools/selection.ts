import { flood } from '../../core/components';
import { depthRange, depthWand } from '../../core/editing/depth-selection';
import { contains, indexAt, wholeBox } from '../../core/raster';
import type { Field, Mask, Point } from '../../core/raster';
import type { OpenFrame } from '../editing/open-frame';
import { screenDistance } from './tool';
import type { Tool } from './tool';

const FIRST_TOLERANCE = 0.04;
/** The tolerance doubles with every so many screen pixels of dragging to the right. */
const DOUBLING_DISTANCE = 70;

/** Shows a selection in place of the one before, within the same undo step. */
export function preview({ editor }: OpenFrame, selection: Mask, adds: boolean): void {
  editor.cancel();
  editor.paint({ box: wholeBox(selection), pixels: selection }, Number(adds));
}

function toleranceTool(select: (nearness: Field, seed: Point, tolerance: number) => Mask): Tool {
  return {
    begin({ at: seed, adds }, { frame, viewport }) {
      const { nearness } = frame;
      if (!nearness) throw new Error('This frame has no depth');
      let [cursor, scheduled] = [seed, 0];
      const update = (): void => {
        scheduled = 0;
        const tolerance = FIRST_TOLERANCE * 2 ** (((cursor.x - seed.x) * viewport.zoom) / DOUBLING_DISTANCE);
        if (contains(wholeBox(nearness), seed)) preview(frame, select(nearness, seed, tolerance), adds);
      };
      update();
      return {
        move({ at }) {
          if (screenDistance(at, cursor, viewport) < 1) return;
          cursor = at;
          scheduled ||= requestAnimationFrame(update);
        },
        abandon: () => cancelAnimationFrame(scheduled),
        release() {
          cancelAnimationFrame(scheduled);
          if (scheduled) update();
          return 'done';
        },
        draw(sketch) {
          sketch.path([seed, { x: cursor.x, y: seed.y }], adds);
          sketch.dot(seed, adds);
        },
      };
    },
  };
}

export const wandTool = toleranceTool(depthWand);

/** Like the wand, but over the whole image. */
export const rangeTool = toleranceTool((nearness, seed, tolerance) => {
  const level = nearness.data[indexAt(nearness, seed)];
  return depthRange(nearness, level - tolerance, level + tolerance);
});

export const fillTool: Tool = {
  begin({ at, adds }, { frame }) {
    const { mask } = frame.editor;
    preview(
      frame,
      flood(mask, [at], (i) => mask.data[i] !== Number(adds)),
      adds,
    );
    return { release: () => 'done' };
  },
};
