import type { Ops } from '../ops';
import { floatsOf } from '../weights';
import type { FloatTensor, Weights } from '../weights';
import { transformerBlock } from './transformer';

export const DINO = { patch: 14, width: 384, blocks: 12, grid: 20 } as const;
export const DINO_TOKENS = DINO.grid ** 2;

/** The class token, then one token for each patch of a normalised image. */
export function embedPatches<T>(ops: Ops<T>, colour: T): T {
  const patches = ops.conv('backbone.patches', colour, {
    out: DINO.width,
    kernel: DINO.patch,
    stride: DINO.patch,
    padding: 0,
  });
  const placed = ops.add(
    ops.toTokens(patches),
    ops.parameter('backbone.positions', [1, DINO_TOKENS, DINO.width], { deviation: 0.02 }),
  );
  return ops.prependToken(ops.parameter('backbone.class_token', [1, 1, DINO.width], { deviation: 0.02 }), placed);
}

export function runBlocks<T>(ops: Ops<T>, tokens: T, from: number, to: number): T {
  for (let block = from; block < to; block++) {
    tokens = transformerBlock(ops, `backbone.blocks.${block}`, tokens, {
      heads: 6,
      hidden: 4 * DINO.width,
      layerScale: true,
    });
  }
  return tokens;
}

/** PyTorch's bicubic taps (a = -0.75, half-pixel centres, edges repeated) as [source index, weight]. */
function cubicTaps(index: number, from: number, to: number): [number, number][] {
  const position = ((index + 0.5) * from) / to - 0.5;
  return [-1, 0, 1, 2].map((step) => {
    const source = Math.floor(position) + step;
    const t = Math.abs(source - position);
    const weight = t <= 1 ? (1.25 * t - 2.25) * t * t + 1 : -0.75 * (((t - 5) * t + 8) * t - 4);
    return [Math.min(from - 1, Math.max(0, source)), weight];
  });
}

function resizePositions(table: Float32Array): FloatTensor {
  const { width, grid } = DINO;
  const from = Math.sqrt(table.length / width);
  const data = new Float32Array(DINO_TOKENS * width);
  for (let token = 0; token < DINO_TOKENS; token++) {
    for (const [row, rowWeight] of cubicTaps(Math.floor(token / grid), from, grid)) {
      for (const [column, columnWeight] of cubicTaps(token % grid, from, grid)) {
        for (let c = 0; c < width; c++)
          data[token * width + c] += rowWeight * columnWeight * table[(row * from + column) * width + c];
      }
    }
  }
  return { shape: [1, DINO_TOKENS, width], data };
}

/** Renames and reshapes the weights of `facebook/dinov2-small` for the functions above. */
export function convertDinoWeights(published: Weights): Weights {
  const weights: Weights = new Map();
  const take = (name: string): FloatTensor => {
    const tensor = published.get(name);
    if (!tensor) throw new Error(`These are not DINOv2-small's weights: ${name} is missing`);
    return { shape: tensor.shape, data: floatsOf(tensor) };
  };
  const copyLayer = (name: string, source: string): void => {
    for (const part of ['weight', 'bias']) weights.set(`${name}.${part}`, take(`${source}.${part}`));
  };
  const joinLinear = (name: string, sources: string[]): void => {
    const joined = (part: string): Float32Array =>
      Float32Array.from(sources.flatMap((source) => [...take(`${source}.${part}`).data]));
    const [rows, bias] = [joined('weight'), joined('bias')];
    const [outputs, inputs] = [bias.length, rows.length / bias.length];
    weights.set(`${name}.weight`, {
      shape: [inputs, outputs],
      data: rows.map((_, i) => rows[(i % outputs) * inputs + Math.floor(i / outputs)]),
    });
    weights.set(`${name}.bias`, { shape: [outputs], data: bias });
  };

  const positions = take('embeddings.position_embeddings').data;
  weights.set('backbone.positions', resizePositions(positions.subarray(DINO.width)));
  weights.set('backbone.class_token', {
    shape: [1, 1, DINO.width],
    data: take('embeddings.cls_token').data.map((value, i) => value + positions[i]),
  });
  copyLayer('backbone.patches', 'embeddings.patch_embeddings.projection');
  copyLayer('backbone.norm', 'layernorm');
  for (let block = 0; block < DINO.blocks; block++) {
    const [name, source] = [`backbone.blocks.${block}`, `encoder.layer.${block}`];
    copyLayer(`${name}.norm1`, `${source}.norm1`);
    copyLayer(`${name}.norm2`, `${source}.norm2`);
    joinLinear(
      `${name}.qkv`,
      ['query', 'key', 'value'].map((part) => `${source}.attention.attention.${part}`),
    );
    joinLinear(`${name}.attended`, [`${source}.attention.output.dense`]);
    joinLinear(`${name}.expand`, [`${source}.mlp.fc1`]);
    joinLinear(`${name}.contract`, [`${source}.mlp.fc2`]);
    weights.set(`${name}.attended_scale`, take(`${source}.layer_scale1.lambda1`));
    weights.set(`${name}.contract_scale`, take(`${source}.layer_scale2.lambda1`));
  }
  return weights;
}
