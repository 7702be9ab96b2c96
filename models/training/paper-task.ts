import { Random } from '../../core/random';
import { square } from '../../core/raster';
import { resizeSmooth } from '../../core/resample';
import { weightsFor } from '../model';
import { BACKBONES } from '../networks/backbones';
import { HEADS } from '../networks/decoder';
import { PAPER_SIDE, paperStage } from '../networks/paper';
import type { PaperArchitecture } from '../networks/paper';
import { mapValues } from '../ops';
import { paperInputs } from '../predictor';
import { tf } from '../tensorflow/library';
import { toBatch } from '../tensorflow/runner';
import { initialising } from '../weights';
import type { Weights } from '../weights';
import { drawnInEpochs } from './example';
import type { LabelledFrames } from './example';
import { crossEntropy } from './losses';
import type { Task } from './trainer';

export const PAPER_RECIPE = { batch: 8, epochs: 25, rate: 1e-4 } as const;

/** Both streams start from ImageNet weights. Layers that those lack, or have in another shape, start at random. */
export function fromImageNet(architecture: PaperArchitecture, published: Weights, seed: number): Weights {
  const weights = weightsFor(architecture, initialising(new Map(), new Random(seed)));
  const { rename } = BACKBONES[architecture.name].pretrained;
  let taken = 0;
  for (const [name, tensor] of published) {
    for (const ours of [rename(name, 'rgb'), rename(name, 'dep')]) {
      if (weights.get(ours)?.shape.join() !== tensor.shape.join()) continue;
      weights.set(ours, tensor);
      taken++;
    }
  }
  if (taken < published.size / 2) throw new Error(`These are not ImageNet weights for ${architecture.name}`);
  return weights;
}

/** The paper's recipe: Adam at a constant rate, and cross-entropy on all eight maps at full size. */
export function paperTask(architecture: PaperArchitecture, frames: LabelledFrames, batch: number, seed: number): Task {
  const stage = paperStage(architecture);
  return {
    async prepare(step) {
      const drawn = Array.from({ length: batch }, (_, i) => (step - 1) * batch + i);
      const examples = await Promise.all(
        drawn.map(async (seen) => {
          const { frame, truth } = await frames.load(drawnInEpochs(seen, frames.count, seed));
          return {
            ...paperInputs(frame),
            truth: Float32Array.from(resizeSmooth(truth, square(PAPER_SIDE)).data, (level) => level / 255),
          };
        }),
      );
      return (ops) => {
        const logits = stage.run(
          ops,
          mapValues(stage.inputs, (shape, name) =>
            toBatch(
              examples.map((example) => example[name]),
              shape,
            ),
          ),
        );
        const truth = toBatch(
          examples.map((example) => example.truth),
          [1, PAPER_SIDE, PAPER_SIDE],
        );
        const heads = HEADS.filter((head) => architecture.depth || head !== 'depth');
        return tf.addN(heads.map((head) => crossEntropy(ops.resize(logits[head], PAPER_SIDE, true), truth)));
      };
    },
    rule: (name) => (/\.running_(mean|var)$/.test(name) ? undefined : { rate: PAPER_RECIPE.rate }),
    schedule: () => 1,
  };
}
