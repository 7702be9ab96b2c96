import type { Ops } from '../ops';
import { BATCH_NORM_STYLE, PLAIN_STYLE, convUnit } from './decoder';
import type { DecoderStyle } from './decoder';

export type Stream = 'rgb' | 'dep';

/** One of the paper's feature extractors, with the parts of BiANet that the authors varied along with it. */
export interface Backbone {
  style: DecoderStyle;
  /** Five side outputs from fine to coarse, then the features for the global head. */
  stream<T>(ops: Ops<T>, stream: Stream, image: T): T[];
  globalHead<T>(ops: Ops<T>, of: Stream | 'rgbd', features: T): T;
  /** ImageNet weights: their name on Hugging Face, and our name for each of their tensors. */
  pretrained: { repository: string; rename(name: string, stream: Stream): string };
}

function vgg(convsPerBlock: number[], repository: string): Backbone {
  return {
    style: PLAIN_STYLE,
    pretrained: { repository, rename: (name, stream) => name.replace(/^features\./, `${stream}_sout.vgg.`) },
    stream(ops, stream, image) {
      const sides = [];
      let layer = 0;
      for (const [block, convs] of convsPerBlock.entries()) {
        for (let i = 0; i < convs; i++, layer += 2)
          image = convUnit(
            ops,
            `${stream}_sout.vgg`,
            image,
            { out: Math.min(512, 64 << block), kernel: 3 },
            false,
            layer,
          );
        sides.push(image);
        image = ops.maxPool(image, { kernel: 2 });
        layer++;
      }
      return [...sides, image];
    },
    globalHead(ops, of, features) {
      let x = ops.conv(`${of}_gs.conv1x1`, features, { out: 256, kernel: 1, gain: 0.3 });
      for (const layer of [0, 2, 4]) x = convUnit(ops, `${of}_gs.convs`, x, { out: 256, kernel: 5 }, false, layer);
      return ops.conv(`${of}_gs.out_layer`, x, { out: 1, kernel: 1, gain: 0.1 });
    },
  };
}

function normedConv<T>(ops: Ops<T>, conv: string, norm: string, x: T, out: number, kernel: number, stride = 1): T {
  return ops.batchNorm(norm, ops.conv(conv, x, { out, kernel, stride, bias: false }));
}

type Block = <T>(ops: Ops<T>, name: string, x: T, planes: number, stride: number, first: boolean) => T;

const bottleneck: Block = (ops, name, x, planes, stride, first) => {
  const narrow = ops.relu(normedConv(ops, `${name}.conv1`, `${name}.bn1`, x, planes, 1));
  const mixed = ops.relu(normedConv(ops, `${name}.conv2`, `${name}.bn2`, narrow, planes, 3, stride));
  const shortcut = first
    ? normedConv(ops, `${name}.downsample.0`, `${name}.downsample.1`, x, 4 * planes, 1, stride)
    : x;
  return ops.relu(ops.add(normedConv(ops, `${name}.conv3`, `${name}.bn3`, mixed, 4 * planes, 1), shortcut));
};

/** Res2Net v1b, 26w×4s: four slices, each also seeing the result of the one before. */
const res2Block: Block = (ops, name, x, planes, stride, first) => {
  const width = (planes * 26) / 64;
  const narrow = ops.relu(normedConv(ops, `${name}.conv1`, `${name}.bn1`, x, 4 * width, 1));
  const slices = [0, 1, 2, 3].map((i) => ops.slice(narrow, i * width, width));
  for (const i of [0, 1, 2]) {
    const input = i === 0 || first ? slices[i] : ops.add(slices[i - 1], slices[i]);
    slices[i] = ops.relu(normedConv(ops, `${name}.convs.${i}`, `${name}.bns.${i}`, input, width, 3, stride));
  }
  if (first) slices[3] = ops.averagePool(slices[3], { kernel: 3, stride, padding: 1 });
  const pooled = stride > 1 ? ops.averagePool(x, { kernel: stride }) : x;
  const shortcut = first ? normedConv(ops, `${name}.downsample.1`, `${name}.downsample.2`, pooled, 4 * planes, 1) : x;
  return ops.relu(
    ops.add(normedConv(ops, `${name}.conv3`, `${name}.bn3`, ops.concat(slices), 4 * planes, 1), shortcut),
  );
};

function residual(stem: [conv: string, norm: string, out: number][], block: Block, repository: string): Backbone {
  return {
    style: BATCH_NORM_STYLE,
    pretrained: { repository, rename: (name, stream) => `${stream}_stream.backbone.${name}` },
    stream(ops, stream, image) {
      const name = `${stream}_stream.backbone`;
      let x = stem.reduce(
        (input, [conv, norm, out]) => ops.relu(normedConv(ops, `${name}.${conv}`, `${name}.${norm}`, input, out, 3)),
        image,
      );
      const sides = [x];
      x = ops.maxPool(x, { kernel: 3, stride: 2, padding: 1 });
      for (const [layer, blocks] of [3, 4, 6, 3].entries()) {
        for (let i = 0; i < blocks; i++)
          x = block(ops, `${name}.layer${layer + 1}.${i}`, x, 64 << layer, layer > 0 && i === 0 ? 2 : 1, i === 0);
        sides.push(x);
      }
      x = ops.maxPool(x, { kernel: 2 });
      for (const layer of [1, 4])
        x = convUnit(ops, `${stream}_stream.toplayer`, x, { out: 32, kernel: 5, padding: 3 }, true, layer);
      return [...sides, x];
    },
    globalHead(ops, of, features) {
      const hidden = convUnit(ops, `${of}_global.enlayer`, features, { out: 32, kernel: 3 }, true);
      return ops.conv(`${of}_global.outlayer.0`, hidden, { out: 1, kernel: 1, gain: 0.1 });
    },
  };
}

export const BACKBONES = {
  vgg16: vgg([2, 2, 3, 3, 3], 'timm/vgg16.tv_in1k'),
  vgg11: vgg([1, 1, 2, 2, 2], 'timm/vgg11.tv_in1k'),
  resnet50: residual(
    [
      ['conv1', 'bn1', 64],
      ['conv2', 'bn2', 64],
      ['conv3', 'bn3', 128],
    ],
    bottleneck,
    'timm/resnet50.a1_in1k',
  ),
  res2net50: residual(
    [
      ['conv1.0', 'conv1.1', 32],
      ['conv1.3', 'conv1.4', 32],
      ['conv1.6', 'bn1', 64],
    ],
    res2Block,
    'timm/res2net50d.in1k',
  ),
} satisfies Record<string, Backbone>;
export type BackboneName = keyof typeof BACKBONES;
export const BACKBONE_NAMES = Object.keys(BACKBONES) as [BackboneName, ...BackboneName[]];
