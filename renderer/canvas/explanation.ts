import { colourise } from '../../core/colour-maps';
import { clamp } from '../../core/raster';
import type { Colour, Field } from '../../core/raster';
import { resizeLinear } from '../../core/resample';
import { sigmoid } from '../../core/upsample';
import type { Output } from '../service/client';

export interface ExplanationMap {
  name: string;
  picture: Colour;
}

const LEVELS = ['s6', 's5', 's4', 's3', 's2', 's1'] as const;
const FULL_RESIDUAL = 8;

/** What each head and level of the network made of a frame, in rows. */
export function explanationOf(heads: Output<'explain'>): { title: string; maps: ExplanationMap[] }[] {
  const map = (
    name: string,
    field: Field,
    shown: (value: number, index: number) => number,
    colours: 'inferno' | 'spectral' = 'inferno',
  ): ExplanationMap => ({
    name,
    picture: colourise({ ...field, data: field.data.map(shown) }, colours),
  });
  const doubt = map('Uncertainty', heads.s1, (logit) => 4 * sigmoid(logit) * sigmoid(-logit));
  const levels = LEVELS.slice(1).map((level, i) => {
    const guess = resizeLinear(heads[LEVELS[i]], heads[level]);
    const residual = map(
      'Residual',
      heads[level],
      (logit, index) => clamp(0.5 + (logit - guess.data[index]) / (2 * FULL_RESIDUAL), 0, 1),
      'spectral',
    );
    return {
      title: `Level ${level[1]}`,
      maps: [
        map('Foreground first', guess, sigmoid),
        map('Background first', guess, (logit) => sigmoid(-logit)),
        residual,
        map(level.toUpperCase(), heads[level], sigmoid),
      ],
    };
  });
  return [
    {
      title: 'Heads',
      maps: [
        doubt,
        map('Colour only', heads.colour, sigmoid),
        map('Depth only', heads.depth, sigmoid),
        map('S6', heads.s6, sigmoid),
      ],
    },
    ...levels,
  ];
}
