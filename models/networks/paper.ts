import * as z from 'zod';
import type { Stage } from '../ops';
import { BACKBONES, BACKBONE_NAMES } from './backbones';
import { refine } from './decoder';
import type { Head } from './decoder';

export const PAPER_SIDE = 224;

/** The defaults are the paper's final model; the switches are its ablations. */
export const paperArchitectureSchema = z.object({
  name: z.enum(BACKBONE_NAMES),
  mbamLevels: z.int().min(0).max(5).default(3),
  depth: z.boolean().default(true),
  foregroundFirst: z.boolean().default(true),
  backgroundFirst: z.boolean().default(true),
});
export type PaperArchitecture = z.infer<typeof paperArchitectureSchema>;

/** BiANet as published (Zhang et al. 2020), with the tensor names of the authors' checkpoints. */
export function paperStage(architecture: PaperArchitecture): Stage<'rgb' | 'dep', Head> {
  const backbone = BACKBONES[architecture.name];
  const image = [3, PAPER_SIDE, PAPER_SIDE];
  return {
    inputs: { rgb: image, dep: image },
    run(ops, inputs) {
      const names = architecture.depth ? (['rgb', 'dep'] as const) : (['rgb'] as const);
      const streams = names.map((stream) => backbone.stream(ops, stream, inputs[stream]));
      const [top, ...sides] = streams[0]
        .map((_, level) => ops.concat(streams.map((stream) => stream[level])))
        .reverse();
      const s6 = backbone.globalHead(ops, 'rgbd', top);
      const [colour, depth = colour] = names.map((stream, i) =>
        backbone.globalHead(ops, stream, streams[i][sides.length]),
      );
      const levels = sides.map((features, index) => ({
        features,
        multiScale: index < architecture.mbamLevels,
        width: 32,
      }));
      const [s5, s4, s3, s2, s1] = refine(ops, s6, levels, {
        ...architecture,
        style: backbone.style,
        alignCorners: true,
      }).logits;
      return { s1, s2, s3, s4, s5, s6, colour, depth };
    },
  };
}
