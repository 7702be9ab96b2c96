import { tf } from './library';
import type { Tensor, Variable } from './library';

export type NativeAttributes = Record<string, number | number[] | boolean | string | { float: number }>;

interface NodeBackend {
  binding: Record<
    'TF_FLOAT' | 'TF_ATTR_TYPE' | 'TF_ATTR_INT' | 'TF_ATTR_FLOAT' | 'TF_ATTR_BOOL' | 'TF_ATTR_STRING',
    number
  >;
  isUsingGpuDevice: boolean;
  executeMultipleOutputs(name: string, attributes: object[], inputs: Tensor[], outputs: number): Tensor[];
}

const backend = tf.backend() as unknown as NodeBackend;
export const usesGpu = backend.isUsingGpuDevice;

/** Runs one of libtensorflow's own kernels. TensorFlow.js hides many, and gets some of their gradients wrong. */
export function nativeOutputs(
  kernel: string,
  inputs: Tensor[],
  attributes: NativeAttributes,
  outputs: number,
): Tensor[] {
  const { binding } = backend;
  const described = Object.entries(attributes).map(([name, value]) => {
    if (typeof value === 'string') return { name, value, type: binding.TF_ATTR_STRING };
    if (typeof value === 'boolean') return { name, value, type: binding.TF_ATTR_BOOL };
    if (typeof value === 'object' && 'float' in value) return { name, value: value.float, type: binding.TF_ATTR_FLOAT };
    return { name, value, type: binding.TF_ATTR_INT };
  });
  return backend.executeMultipleOutputs(
    kernel,
    [{ name: 'T', type: binding.TF_ATTR_TYPE, value: binding.TF_FLOAT }, ...described],
    inputs,
    outputs,
  );
}

export function native(kernel: string, inputs: Tensor[], attributes: NativeAttributes = {}): Tensor {
  return nativeOutputs(kernel, inputs, attributes, 1)[0];
}

interface Definition {
  forward(): Tensor;
  /** One function for each input. Only those that lead to a trained variable are called. */
  backward(dy: Tensor, y: Tensor): (() => Tensor)[];
}

const KERNEL = 'Differentiable';
tf.registerKernel({
  kernelName: KERNEL,
  backendName: 'tensorflow',
  kernelFunc: ({ attrs }) => (attrs as unknown as Definition).forward(),
});
tf.registerGradient({
  kernelName: KERNEL,
  outputsToSave: [true],
  gradFunc: (dy, [y], attrs) =>
    Object.fromEntries((attrs as unknown as Definition).backward(dy as Tensor, y).entries()),
});

let retained: Tensor[] | undefined;

/** Keeps a tensor of the forward pass until the backward pass has read it. Inputs are kept without asking. */
export function retain(tensor: Tensor): Tensor {
  if (retained && !tensor.kept && !(tensor instanceof tf.Variable)) retained.push(tf.keep(tensor));
  return tensor;
}

/** The loss and its gradients, by the variables' own names. */
export function gradientsOf(
  loss: () => Tensor,
  variables: Variable[],
): { value: Tensor; grads: Record<string, Tensor> } {
  retained = [];
  try {
    return tf.variableGrads(() => loss().asScalar(), variables);
  } finally {
    tf.dispose(retained);
    retained = undefined;
  }
}

/** Like `tf.customGrad`, but it skips the gradients that nothing needs. */
export function differentiable(
  inputs: Tensor[],
  forward: Definition['forward'],
  backward: Definition['backward'],
): Tensor {
  return tf
    .engine()
    .runKernel(KERNEL, Object.fromEntries(inputs.map(retain).entries()), { forward, backward } as never) as Tensor;
}
