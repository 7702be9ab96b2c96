import { Random } from '../../core/random';
import { maskWhere, square } from '../../core/raster';
import { HEADS } from '../networks/decoder';
import type { Head } from '../networks/decoder';
import { STUDIO_SIDE, decoderStage, tunedStage } from '../networks/studio';
import { mapValues } from '../ops';
import type { Ops } from '../ops';
import { withHints } from '../planes';
import { tf } from '../tensorflow/library';
import type { Tensor } from '../tensorflow/library';
import { toBatch } from '../tensorflow/runner';
import { FIRST_BYSTANDER, followUp, roughen, simulateCorrection } from './corrections';
import type { Correction } from './corrections';
import type { Example } from './example';
import { crossEntropy, overlapLoss } from './losses';
import type { Rule } from './optimiser';

const HEAD_WEIGHTS: Record<Head, number> = {
  s1: 1,
  s2: 0.3,
  s3: 0.3,
  s4: 0.3,
  s5: 0.3,
  s6: 0.3,
  colour: 0.2,
  depth: 0.1,
};
const STREAM_HEADS: readonly Head[] = ['colour', 'depth'];

/** Colour cannot tell a bystander from the subject, so its own head is asked for both. */
function candidatesOf({ truth, objects }: Pick<Example, 'truth' | 'objects'>): Uint8Array {
  const candidates = truth.data.slice();
  for (let i = 0; i < candidates.length; i++) if (objects.data[i] >= FIRST_BYSTANDER) candidates[i] = 255;
  return candidates;
}

function supervise(
  ops: Ops<Tensor>,
  logits: Record<Head, Tensor>,
  subjects: Pick<Example, 'truth' | 'objects'>[],
  heads: readonly Head[],
): Tensor {
  const stack = (maps: Uint8Array[]): Tensor =>
    tf.concat(maps.map((map) => tf.tensor(new Float32Array(map), [1, STUDIO_SIDE, STUDIO_SIDE, 1]))).div(255);
  const wanted = stack(subjects.map(({ truth }) => truth.data));
  const losses = heads.map((head) => {
    const full = head === 'colour' ? stack(subjects.map(candidatesOf)) : wanted;
    const kernel = STUDIO_SIDE / ops.side(logits[head]);
    const truth = kernel > 1 ? ops.averagePool(full, { kernel }) : full;
    const entropy = crossEntropy(logits[head], truth);
    // The streams' own heads stay calibrated, because their disagreement is read as risk.
    return (STREAM_HEADS.includes(head) ? entropy : entropy.add(overlapLoss(logits[head], truth))).mul(
      HEAD_WEIGHTS[head],
    );
  });
  return tf.addN(losses);
}

/** Each view is decoded twice: the auto-mask, then a simulated user's correction of it. */
export function studioLoss(examples: Example[], tunedBlocks: number, seed: number): (ops: Ops<Tensor>) => Tensor {
  const tuned = tunedStage(tunedBlocks);
  return (ops) => {
    const random = new Random(seed);
    const semantic = tuned.run(
      ops,
      mapValues(tuned.inputs, (shape, name) =>
        toBatch(
          examples.map(({ taps }) => taps[name]),
          shape,
        ),
      ),
    );
    const decode = (
      corrections: (Correction | undefined)[],
      heads: readonly Head[],
    ): { loss: Tensor; result: Tensor } => {
      const planes = examples.map((example, i) =>
        corrections[i] ? withHints(example.planes, corrections[i].hints) : example.planes,
      );
      const logits = decoderStage.run(ops, { ...semantic, planes: toBatch(planes, decoderStage.inputs.planes) });
      return {
        loss: supervise(
          ops,
          logits,
          examples.map((example, i) => ({ ...example, ...corrections[i] })),
          heads,
        ),
        result: logits.s1,
      };
    };

    const openings = examples.map((example) =>
      example.closeUp ? simulateCorrection(example, roughen(example.truth, 2, random), random) : undefined,
    );
    const first = decode(openings, HEADS);
    const logits = first.result.dataSync();
    const corrections = examples.map((example, i) => {
      const predicted = maskWhere(square(STUDIO_SIDE), (pixel) => logits[i * STUDIO_SIDE ** 2 + pixel] > 0);
      return openings[i] ? followUp(openings[i], predicted, random) : simulateCorrection(example, predicted, random);
    });
    return first.loss.add(
      decode(
        corrections,
        HEADS.filter((head) => !STREAM_HEADS.includes(head)),
      ).loss,
    );
  };
}

/** The pretrained backbone moves slowly. Hidden matrices of the rest take orthogonal steps. */
export function studioRule(decoderRate: number, backboneRate: number): (name: string, shape: number[]) => Rule {
  return (name, shape) => {
    if (name.startsWith('backbone.')) return { rate: backboneRate };
    const outputs = shape.length === 4 ? shape[0] : shape[1];
    return shape.length > 1 && outputs >= 16 ? { rate: decoderRate, orthogonal: true } : { rate: decoderRate / 2 };
  };
}
