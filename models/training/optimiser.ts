import { matmul } from '../tensorflow/kernels';
import { tf } from '../tensorflow/library';
import type { Tensor, Variable } from '../tensorflow/library';
import { Parameters } from '../tensorflow/parameters';
import { initialising } from '../weights';
import type { Weights } from '../weights';
import { Random } from '../../core/random';

/** How one parameter learns. */
export interface Rule {
  rate: number;
  /** Muon (Jordan et al. 2024) instead of Adam. A new decoder learns in far fewer steps with it. */
  orthogonal?: boolean;
}

const MOMENTUM = 0.9;
const SQUARE_MOMENTUM = 0.99;
const ADAM_EPSILON = 1e-8;
const NEWTON_SCHULZ = { steps: 5, linear: 3.4445, cubic: -4.775, quintic: 2.0315 };
const ORTHOGONAL_DECAY = 0.05;

/** Brings a matrix's singular values close to one, then scales it to the size of a typical Adam step. */
function orthogonalise(update: Tensor): Tensor {
  let x = update.reshape([-1, update.shape[update.rank - 1]]);
  const [rows, columns] = x.shape as number[];
  const tall = rows >= columns;
  const identity = tf.eye(Math.min(rows, columns)).mul(NEWTON_SCHULZ.linear);
  x = x.mul(x.square().sum().add(1e-20).rsqrt());
  for (let step = 0; step < NEWTON_SCHULZ.steps; step++) {
    const gram = matmul(x, x, tall, !tall);
    const polynomial = matmul(gram, gram).mul(NEWTON_SCHULZ.quintic).add(gram.mul(NEWTON_SCHULZ.cubic)).add(identity);
    x = tall ? matmul(x, polynomial) : matmul(polynomial, x);
  }
  return x.mul(0.2 * Math.sqrt(Math.max(rows, columns))).reshape(update.shape);
}

/** Keeps its moments by name, so that they can be saved and resumed. */
export class Optimiser {
  readonly moments: Parameters;

  constructor(saved: Weights) {
    this.moments = new Parameters(initialising(saved, new Random(0)));
  }

  private average(name: string, value: Tensor, momentum: number): Tensor {
    const [height, width, inputs, outputs] = value.shape as number[];
    const moment = this.moments.get(name, value.rank === 4 ? [outputs, inputs, height, width] : value.shape, {
      fill: 0,
    });
    moment.assign(moment.mul(momentum).add(value.mul(1 - momentum)));
    return moment;
  }

  /** `step` counts from one. */
  update(name: string, variable: Variable, gradient: Tensor, { rate, orthogonal }: Rule, step: number): void {
    tf.tidy(() => {
      const mean = this.average(`mean:${name}`, gradient, MOMENTUM);
      if (orthogonal) {
        const direction = orthogonalise(mean.mul(MOMENTUM / (1 - MOMENTUM)).add(gradient));
        variable.assign(variable.mul(1 - rate * ORTHOGONAL_DECAY).sub(direction.mul(rate)));
      } else {
        const squares = this.average(`square:${name}`, gradient.square(), SQUARE_MOMENTUM);
        const correction = Math.sqrt(1 - SQUARE_MOMENTUM ** step) / (1 - MOMENTUM ** step);
        variable.assign(variable.sub(mean.div(squares.sqrt().add(ADAM_EPSILON)).mul(rate * correction)));
      }
    });
  }
}
