import type { Random } from '../../core/random';
import { emptyField, emptyMask, square } from '../../core/raster';
import type { Colour, Field, Raster } from '../../core/raster';
import { boxBlur, resizeLinear } from '../../core/resample';
import { DINO, DINO_TOKENS } from '../networks/dinov2';

export const SEGMENT_SIDE = 160;

/** Smooth noise from about -1 to 1, with `cells` bumps across. */
export function smoothNoise(random: Random, cells: number, side = SEGMENT_SIDE): Field {
  return resizeLinear(
    { ...square(cells), data: Float32Array.from({ length: cells * cells }, () => random.around(1)) },
    square(side),
  );
}

function likenessTo(features: Float32Array, seed: number): Field {
  const likeness = emptyField(square(DINO.grid));
  for (let token = 0; token < DINO_TOKENS; token++) {
    let sum = 0;
    for (let c = 0; c < DINO.width; c++) sum += features[token * DINO.width + c] * features[seed * DINO.width + c];
    likeness.data[token] = sum / DINO.width;
  }
  return resizeLinear(likeness, square(SEGMENT_SIDE));
}

/**
 * Cuts a view into a few regions that follow its things and their colours, without looking at the mask.
 * They stand in for other objects in made-up depth, and for the limbs and strays of made-up mistakes.
 */
export function segment(colour: Colour, features: Float32Array, random: Random): Raster<Uint8Array> {
  const side = SEGMENT_SIDE;
  const step = colour.width / side;
  const channels = [0, 1, 2].map((channel) => {
    const plane = emptyMask(square(side));
    for (let i = 0; i < side * side; i++)
      plane.data[i] = colour.data[(Math.floor(i / side) * colour.width + (i % side)) * step * 3 + channel];
    return boxBlur(plane, 1).data;
  });
  const labels = emptyMask(square(side));
  const best = new Float32Array(side * side).fill(-Infinity);
  const count = 6 + random.below(9);
  for (let label = 0; label < count; label++) {
    const token = random.below(DINO_TOKENS);
    const likeness = likenessTo(features, token).data;
    const [seedX, seedY] = [token % DINO.grid, Math.floor(token / DINO.grid)].map(
      (cell) => ((cell + 0.5) * side) / DINO.grid,
    );
    const [red, green, blue] = channels.map((plane) => plane[seedY * side + seedX]);
    for (let y = 0, i = 0; y < side; y++) {
      for (let x = 0; x < side; x++, i++) {
        const tint =
          Math.abs(channels[0][i] - red) + Math.abs(channels[1][i] - green) + Math.abs(channels[2][i] - blue);
        const score =
          likeness[i] - tint / 1500 - (((x - seedX) * (x - seedX) + (y - seedY) * (y - seedY)) * 0.6) / (side * side);
        if (score <= best[i]) continue;
        best[i] = score;
        labels.data[i] = label;
      }
    }
  }
  return labels;
}
