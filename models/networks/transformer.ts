import type { Ops } from '../ops';

export interface BlockShape {
  heads: number;
  hidden: number;
  layerScale: boolean;
}

/** A pre-norm transformer block. */
export function transformerBlock<T>(
  ops: Ops<T>,
  name: string,
  tokens: T,
  { heads, hidden, layerScale }: BlockShape,
): T {
  const width = ops.channels(tokens);
  const addBranch = (trunk: T, branch: T, layer: string): T => {
    const projected = ops.linear(`${name}.${layer}`, branch, width, 0.3);
    return ops.add(
      trunk,
      layerScale ? ops.mul(projected, ops.parameter(`${name}.${layer}_scale`, [width], { fill: 1 })) : projected,
    );
  };
  const packed = ops.linear(`${name}.qkv`, ops.layerNorm(`${name}.norm1`, tokens), 3 * width);
  const mixed = addBranch(tokens, ops.attention(packed, heads), 'attended');
  return addBranch(
    mixed,
    ops.gelu(ops.linear(`${name}.expand`, ops.layerNorm(`${name}.norm2`, mixed), hidden)),
    'contract',
  );
}
