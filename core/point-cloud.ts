import { nearnessOf } from './frame';
import type { Depth } from './frame';

const USUAL_FOCAL_SHARE = 0.85;

/** Three coordinates a pixel: right, up and towards the viewer. NaN where depth is missing. */
export function pointCloud(depth: Depth): Float32Array {
  const { width, height, data } = depth.values;
  const focal = USUAL_FOCAL_SHARE * Math.max(width, height);
  const { fx, fy, cx, cy } = depth.intrinsics ?? { fx: focal, fy: focal, cx: width / 2, cy: height / 2 };
  // Without a unit, nearness is read as the disparity of a scene three times as deep as it is far.
  const distances = depth.metresPerUnit
    ? data.map((value) => value * depth.metresPerUnit!)
    : nearnessOf(depth).data.map((nearness) => 1 / (0.33 + 0.67 * nearness));
  const points = new Float32Array(3 * data.length);
  for (let i = 0; i < data.length; i++) {
    points[3 * i] = (((i % width) - cx) * distances[i]) / fx;
    points[3 * i + 1] = ((cy - Math.floor(i / width)) * distances[i]) / fy;
    points[3 * i + 2] = -distances[i];
  }
  return points;
}
