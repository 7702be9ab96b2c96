import type { Declare } from '../ops';
import { floatsOf } from '../weights';
import type { FloatTensor, WeightSource, Weights } from '../weights';
import { tf } from './library';
import type { Tensor, Variable } from './library';

/** Convolution filters are stored as PyTorch keeps them, and TensorFlow wants their axes in another order. */
const TO_ENGINE_ORDER = [2, 3, 1, 0];
const TO_STORED_ORDER = [3, 2, 0, 1];

function toStored(tensor: Tensor): FloatTensor {
  return tf.tidy(() => {
    const ordered = tensor.rank === 4 ? tensor.transpose(TO_STORED_ORDER) : tensor;
    return { shape: ordered.shape, data: ordered.dataSync() as Float32Array };
  }) as FloatTensor;
}

function fromStored({ shape, data }: FloatTensor): Tensor {
  return tf.tidy(() =>
    shape.length === 4 ? tf.tensor(data, shape).transpose(TO_ENGINE_ORDER) : tf.tensor(data, shape),
  );
}

/** A network's parameters as TensorFlow variables, made when first asked for. */
export class Parameters {
  readonly variables = new Map<string, Variable>();

  constructor(private readonly source: WeightSource) {}

  readonly get: Declare<Variable> = (name, shape, initial) => {
    let variable = this.variables.get(name);
    if (!variable) {
      variable = tf.variable(fromStored({ shape, data: floatsOf(this.source(name, shape, initial)) }));
      this.variables.set(name, variable);
    }
    return variable;
  };

  snapshot(): Weights {
    return new Map([...this.variables].map(([name, variable]) => [name, toStored(variable)]));
  }

  dispose(): void {
    this.variables.forEach((variable) => variable.dispose());
    this.variables.clear();
  }
}
