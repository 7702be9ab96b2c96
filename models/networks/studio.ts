import { HINT_SIDE } from '../../core/editing/smart-mark';
import type { Ops, Stage } from '../ops';
import { PLAIN_STYLE, refine } from './decoder';
import type { Head } from './decoder';
import { DINO, DINO_TOKENS, embedPatches, runBlocks } from './dinov2';
import { transformerBlock } from './transformer';

export const STUDIO_SIDE = HINT_SIDE;
/** Where each group starts among the light stream's input planes. Each group has three. */
export const PLANES = { colour: 0, depth: 3, hints: 6, count: 9 } as const;

const EARLY_TAP = 5;
const MIDDLE_TAP = 9;
export const MOST_TUNED_BLOCKS = DINO.blocks - MIDDLE_TAP;
const WIDTHS = { context: 128, affinity: 96, level5: 96, level4: 48, level3: 32, level2: 16 } as const;

export type Tap = 'early' | 'middle' | 'last';
export type Semantic = 'context' | 'affinity' | 'detail';

/** The part of the backbone that training leaves alone, and so can run once in int8. */
export function frozenStage(tunedBlocks: number): Stage<'colour', Tap> {
  return {
    inputs: { colour: [3, STUDIO_SIDE, STUDIO_SIDE] },
    run(ops, { colour }) {
      const early = runBlocks(ops, embedPatches(ops, ops.resize(colour, DINO.grid * DINO.patch, false)), 0, EARLY_TAP);
      const middle = runBlocks(ops, early, EARLY_TAP, MIDDLE_TAP);
      const patchesOf = (tokens: typeof early): typeof early =>
        ops.standardise(ops.sliceTokens(tokens, 1, DINO_TOKENS));
      return {
        early: patchesOf(early),
        middle: patchesOf(middle),
        last: runBlocks(ops, middle, MIDDLE_TAP, DINO.blocks - tunedBlocks),
      };
    },
  };
}

/** The rest of the semantic stream. It sees colour alone, so a frame's clicks all share its result. */
export function tunedStage(tunedBlocks: number): Stage<Tap, Semantic> {
  return {
    inputs: {
      early: [DINO_TOKENS, DINO.width],
      middle: [DINO_TOKENS, DINO.width],
      last: [DINO_TOKENS + 1, DINO.width],
    },
    run(ops, { early, middle, last }) {
      const top = ops.layerNorm('backbone.norm', runBlocks(ops, last, DINO.blocks - tunedBlocks, DINO.blocks));
      const taps = ops.concat([early, middle, ops.affine(ops.sliceTokens(top, 1, DINO_TOKENS), 0.5, 0)]);
      const whole = ops.linear('semantic.whole', ops.sliceTokens(top, 0, 1), WIDTHS.context, 0.1);
      return {
        context: ops.add(ops.linear('semantic.context', taps, WIDTHS.context), whole),
        affinity: ops.standardise(ops.linear('semantic.affinity', taps, WIDTHS.affinity)),
        detail: ops.depthToSpace(ops.toImage(ops.linear('semantic.detail', taps, 4 * WIDTHS.level4, 0.5))),
      };
    },
  };
}

export const semanticStage: Stage<'colour', Semantic> = {
  inputs: frozenStage(0).inputs,
  run: (ops, inputs) => tunedStage(0).run(ops, frozenStage(0).run(ops, inputs)),
};

/** How much each patch looks like the patches under each kind of hint. This lets one click reach a whole object. */
function likenessToHints<T>(ops: Ops<T>, affinity: T, hints: T): T {
  const prototypes = ops.standardise(ops.matmul(ops.toTokens(hints), affinity, 'first'));
  return ops.toImage(ops.affine(ops.matmul(affinity, prototypes, 'second'), 4 / WIDTHS.affinity, 0));
}

/** How strongly two estimates of the front lean towards the nearest candidate. */
const FRONT_LEANINGS = [1.5, 6];

/**
 * How far each patch lies behind the nearest of the things that colour alone would take. This is what parts a subject
 * from bystanders, and a few convolutions cannot compare depths across a whole image.
 */
function distanceBehindFront<T>(ops: Ops<T>, depthPlanes: T, colourLogits: T): T {
  const [centred, valid] = [ops.slice(depthPlanes, 0, 1), ops.slice(depthPlanes, 1, 1)];
  const nearness = ops.maxPool(ops.add(centred, ops.affine(valid, 1.5, 0)), { kernel: 4 });
  const penalty = ops.affine(ops.relu(ops.affine(colourLogits, -2, 2)), -1, 0);
  // Attention with a constant query is a softmax-weighted mean.
  const queries = FRONT_LEANINGS.map(() => ops.affine(nearness, 0, 1));
  const keys = FRONT_LEANINGS.map((leaning) => ops.add(ops.affine(nearness, leaning, 0), penalty));
  const packed = ops.toTokens(ops.concat([...queries, ...keys, ...FRONT_LEANINGS.map(() => nearness)]));
  const behind = ops.add(ops.toImage(ops.attention(packed, FRONT_LEANINGS.length)), ops.affine(nearness, -1, 0));
  const steps = ops.affine(ops.sigmoid(ops.affine(behind, 4, 0)), 6, -3);
  return ops.mul(ops.concat([steps, behind]), ops.sigmoid(colourLogits));
}

export const decoderStage: Stage<Semantic | 'planes', Head> = {
  inputs: {
    planes: [PLANES.count, STUDIO_SIDE, STUDIO_SIDE],
    context: [DINO_TOKENS, WIDTHS.context],
    affinity: [DINO_TOKENS, WIDTHS.affinity],
    detail: [WIDTHS.level4, 2 * DINO.grid, 2 * DINO.grid],
  },
  run<T>(ops: Ops<T>, { planes, context, affinity, detail }: Record<Semantic | 'planes', T>): Record<Head, T> {
    const halve = (name: string, x: T, out: number): T => ops.relu(ops.conv(name, x, { out, kernel: 4, stride: 2 }));
    const mix = (name: string, x: T, dilation = 1): T =>
      ops.relu(ops.conv(name, x, { out: ops.channels(x), kernel: 3, dilation }));
    const project = (name: string, x: T, out: number, gain = 0.7): T => ops.conv(name, x, { out, kernel: 1, gain });
    const enlarge = (name: string, x: T, out: number): T => ops.resize(project(name, x, out), 2 * ops.side(x), false);

    const light2 = halve('light.2', planes, WIDTHS.level2);
    const light3 = halve('light.3', light2, WIDTHS.level3);
    const light4 = halve('light.4', light3, WIDTHS.level4);
    const light5 = halve('light.5', light4, 64);

    const quarter = ops.averagePool(planes, { kernel: 4 });
    const depthPlanes = ops.slice(quarter, PLANES.depth, 3);
    const shapes = halve('depth.5', halve('depth.4', depthPlanes, 16), 32);
    const depth = ops.add(shapes, mix('depth.wide', mix('depth.near', shapes, 2), 5));
    const hints = ops.averagePool(ops.slice(quarter, PLANES.hints, 3), { kernel: 4 });
    const cues = ops.concat([light5, depth, ops.affine(hints, 2, 0), likenessToHints(ops, affinity, hints)]);

    const colour = project('colour.out', ops.toImage(context), 1, 0.1);
    const embed = (name: string, x: T, gain: number): T =>
      ops.toTokens(ops.conv(name, x, { out: WIDTHS.context, kernel: 3, gain }));
    const rank = embed('global.rank', distanceBehindFront(ops, depthPlanes, colour), 0.3);

    let tokens = ops.add(ops.add(context, embed('global.cues', cues, 0.5)), rank);
    for (const block of [0, 1])
      tokens = transformerBlock(ops, `global.blocks.${block}`, tokens, { heads: 2, hidden: 256, layerScale: false });
    const top = ops.toImage(ops.layerNorm('global.norm', tokens));
    const s6 = project('global.out', top, 1, 0.1);

    const level5 = ops.relu(project('join.5', top, WIDTHS.level5));
    const level4 = mix('join.4', ops.add(ops.add(enlarge('down.4', level5, WIDTHS.level4), detail), light4));
    const level3 = mix('join.3', ops.add(enlarge('down.3', level4, WIDTHS.level3), light3));
    const level2 = ops.add(enlarge('down.2', level3, WIDTHS.level2), light2);
    const levels = [
      { features: level5, multiScale: true, width: 32 },
      { features: level4, multiScale: true, width: 16 },
      { features: level3, multiScale: false, width: 16 },
      { features: level2, multiScale: false, width: 16 },
    ];
    const { logits, hidden } = refine(ops, s6, levels, {
      style: PLAIN_STYLE,
      foregroundFirst: true,
      backgroundFirst: true,
      alignCorners: false,
    });
    const [s5, s4, s3, s2] = logits;
    // The last doubling predicts four pixels from each, at a fraction of the cost of a level at full size.
    const s1 = ops.add(ops.resize(s2, STUDIO_SIDE, false), ops.depthToSpace(project('subpixel', hidden, 4, 0.1)));
    return {
      s1,
      s2,
      s3,
      s4,
      s5,
      s6,
      colour,
      depth: project('depth.out', depth, 1, 0.1),
    };
  },
};

/** The matrices that are stored and run as int8. They hold nearly all the weights and most of the work. */
export function isQuantised(name: string, shape: readonly number[]): boolean {
  return shape.length === 2 && /^(backbone|semantic)\./.test(name);
}
