import { fitDepthScale, toNearness } from '../../core/depth';
import type { Random } from '../../core/random';
import { clamp, emptyField, square } from '../../core/raster';
import type { Field } from '../../core/raster';
import { boxBlur, resizeLinear, resizeNearest } from '../../core/resample';
import { smoothNoise } from '../training/segments';

/** Depth is never quite registered with colour: its edges wander, and near things look fatter. */
function misalign(depth: Field, reach: number, random: Random): Field {
  const side = depth.width;
  const cells = 6 + random.below(30);
  const [across, down] = [smoothNoise(random, cells, side).data, smoothNoise(random, cells, side).data];
  const [shiftX, shiftY] = [random.around(reach * 0.8), random.around(reach * 0.5)];
  const fatten = random.chance(0.5) ? Math.round(random.between(0, reach)) : 0;
  const at = (x: number, y: number): number => depth.data[clamp(y, 0, side - 1) * side + clamp(x, 0, side - 1)];
  const result = emptyField(depth);
  for (let i = 0; i < side * side; i++) {
    const x = Math.round((i % side) + shiftX + reach * across[i]);
    const y = Math.round(Math.floor(i / side) + shiftY + reach * down[i]);
    result.data[i] = fatten
      ? Math.max(at(x - fatten, y), at(x + fatten, y), at(x, y - fatten), at(x, y + fatten))
      : at(x, y);
  }
  return result;
}

/** Shadows beside near edges, dark or shiny patches, a limit of range, and an empty border. */
function punchHoles(depth: Field, random: Random): void {
  const side = depth.width;
  const whole = depth.data.slice();
  const shadow = random.pick([-1, 1]) * (1 + random.below(4));
  const [patches, patchLevel] = [smoothNoise(random, 8 + random.below(40), side).data, random.between(0.5, 1)];
  const farLimit = random.chance(0.4) ? random.between(0, 0.25) : -1;
  const border = random.chance(0.5) ? random.between(0, 0.08) * side : 0;
  for (let i = 0; i < whole.length; i++) {
    const [x, y] = [i % side, i / side];
    const shaded = whole[i - x + clamp(x + shadow, 0, side - 1)] - whole[i] > 0.08;
    if (shaded || patches[i] > patchLevel || whole[i] < farLimit || Math.min(x, y, side - x) < border)
      depth.data[i] = NaN;
  }
}

function stretch(depth: Field): Field {
  return toNearness(depth, fitDepthScale(depth, 'near-is-large', false));
}

/** Spoils ideal depth as a structured-light camera or stereo matching would, and gives nearness. */
export function throughSensor(ideal: Field, side: number, gentle: boolean, random: Random): Field {
  const stereo = !gentle && random.chance(0.5);
  let depth = misalign(
    stretch(ideal),
    gentle ? random.between(0, 1.5) : random.logBetween(0.4, stereo ? 6 : 3),
    random,
  );
  const [blotches, blotchiness] = [
    smoothNoise(random, 8 + random.below(24), depth.width).data,
    stereo ? random.logBetween(0.01, 0.2) : 0.005,
  ];
  const [gamma, grain] = [random.logBetween(0.6, 1.6), random.logBetween(0.0005, 0.015)];
  const levels = random.chance(0.2) ? random.logBetween(12, 100) : 255;
  depth.data.forEach((value, i) => {
    depth.data[i] =
      Math.round((value ** gamma + blotchiness * blotches[i] * Math.abs(blotches[i]) + random.around(grain)) * levels) /
      levels;
  });
  if (stereo) depth = boxBlur(depth, random.pick([0, 1, 1, 2, 3]));
  else if (random.chance(0.55)) punchHoles(depth, random);
  return stretch(stereo || random.chance(0.3) ? resizeLinear(depth, square(side)) : resizeNearest(depth, square(side)));
}
