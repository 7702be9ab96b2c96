import { tf } from '../tensorflow/library';
import type { Tensor } from '../tensorflow/library';
import { sigmoid } from '../tensorflow/kernels';
import { differentiable, retain } from '../tensorflow/native';

/** Binary cross-entropy, averaged over the batch's pixels. */
export function crossEntropy(logits: Tensor, truth: Tensor): Tensor {
  retain(truth);
  return differentiable(
    [logits],
    () => tf.softplus(logits).sub(logits.mul(truth)).mean(),
    (dy) => [() => sigmoid(logits).sub(truth).mul(dy.div(logits.size))],
  );
}

/** One minus the soft IoU, averaged over frames. It weighs a small object like a large one. */
export function overlapLoss(logits: Tensor, truth: Tensor): Tensor {
  const perFrame = (x: Tensor): Tensor => x.mean([1, 2, 3], true);
  // Gives an empty mask a gradient, and keeps it finite.
  const smoothing = 1e-3;
  let probability: Tensor, both: Tensor, either: Tensor;
  return differentiable(
    [logits],
    () => {
      probability = sigmoid(logits);
      both = perFrame(probability.mul(truth)).add(smoothing);
      either = perFrame(probability.add(truth))
        .sub(both)
        .add(2 * smoothing);
      [truth, probability, both, either].forEach(retain);
      return tf.sub(1, both.div(either).mean());
    },
    (dy) => [
      () => {
        const slope = both.sub(truth.mul(either.add(both))).mul(dy.div(either.square().mul(logits.size)));
        return slope.mul(probability.sub(probability.square()));
      },
    ],
  );
}
