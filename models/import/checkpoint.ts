import { unzipSync } from 'fflate';
import * as z from 'zod';
import { LIMITS } from '../../core/review';
import { elementCount } from '../weights';
import type { FloatTensor, Weights } from '../weights';
import { Global, readPickle } from './pickle';
import type { Hooks } from './pickle';

const LEGACY_MAGIC = Number(0x1950a86a20f9469cfc6cn);
const ELEMENT_BYTES: Record<string, number> = {
  Double: 8,
  Long: 8,
  Float: 4,
  Int: 4,
  Half: 2,
  BFloat16: 2,
  Short: 2,
  Byte: 1,
  Char: 1,
  Bool: 1,
};
/** Where training scripts usually put the weights, beside the optimiser's state. */
const WRAPPER_KEYS = ['state_dict', 'model_state_dict', 'model', 'net'];

const count = z.int().nonnegative();
const storageIdSchema = z.tuple([z.literal('storage'), z.instanceof(Global), z.string()], z.unknown());
const viewSchema = z.tuple(
  [z.object({ key: z.string(), type: z.string() }), count, z.array(count), z.array(count)],
  z.unknown(),
);

class TensorView {
  constructor(readonly fields: z.infer<typeof viewSchema>) {}
}

function hooks(storageTypes: Map<string, string>): Hooks {
  return {
    persistent(id) {
      const [, { name }, key] = storageIdSchema.parse(id);
      const type = name.replace(/^torch\.(cuda\.)?|Storage$/g, '');
      storageTypes.set(key, type);
      return { key, type };
    },
    call(name, parameters) {
      if (name === 'collections.OrderedDict') return new Map(parameters[0] as [unknown, unknown][] | undefined);
      if (name === 'torch._utils._rebuild_tensor_v2' || name === 'torch._utils._rebuild_tensor')
        return new TensorView(viewSchema.parse(parameters));
      if (name === 'torch._utils._rebuild_parameter') return parameters[0];
      if (/^(numpy|_codecs|argparse)\./.test(name)) return null;
      throw new Error(`it holds a ${name} object, not plain weights. Save the model's state_dict() instead`);
    },
  };
}

interface Contents {
  root: unknown;
  storages: Map<string, Uint8Array>;
}

function readZip(bytes: Buffer): Contents {
  let unpacked = 0;
  const files = Object.entries(
    unzipSync(bytes, { filter: ({ originalSize }) => (unpacked += originalSize) <= 2 * LIMITS.fileBytes }),
  );
  const pickle = files.find(([name]) => name.endsWith('/data.pkl'))?.[1];
  if (!pickle) throw new Error('it is a zip archive, but not a PyTorch checkpoint');
  const storages = new Map(files.map(([name, data]) => [name.replace(/^.*\/data\//, ''), data]));
  return { root: readPickle(Buffer.from(pickle), 0, hooks(new Map())).value, storages };
}

/** Five pickles in a row, then each storage behind its element count. */
function readLegacy(bytes: Buffer): Contents {
  const storageTypes = new Map<string, string>();
  let at = 0;
  const next = (): unknown => {
    const { value, end } = readPickle(bytes, at, hooks(storageTypes));
    at = end;
    return value;
  };
  if (next() !== LEGACY_MAGIC) throw new Error('it is not a PyTorch checkpoint');
  const [, , root, keys] = [next(), next(), next(), next()];
  const storages = new Map<string, Uint8Array>();
  for (const key of z.array(z.string()).parse(keys)) {
    const end =
      at + 8 <= bytes.length
        ? at + 8 + Number(bytes.readBigUInt64LE(at)) * ELEMENT_BYTES[storageTypes.get(key) ?? '']
        : Infinity;
    if (!(end <= bytes.length)) throw new Error('the file is cut short');
    storages.set(key, bytes.subarray(at + 8, (at = end)));
  }
  return { root, storages };
}

function materialise(
  name: string,
  { fields: [{ key, type }, offset, shape, strides] }: TensorView,
  { storages }: Contents,
): FloatTensor {
  if (type !== 'Float') throw new Error(`tensor ${name} holds ${type} numbers; only float32 is read`);
  const storage = storages.get(key) ?? new Uint8Array();
  const last = shape.reduce((index, length, axis) => index + (length - 1) * strides[axis], offset);
  if (!(4 * Math.max(last + 1, elementCount(shape)) <= storage.length)) throw new Error(`tensor ${name} is cut short`);
  const source = new Float32Array(new Uint8Array(storage.subarray(4 * offset, 4 * last + 4)).buffer);
  if (shape.every((length, axis) => length === 1 || strides[axis] === elementCount(shape.slice(axis + 1))))
    return { shape, data: source };
  const data = new Float32Array(elementCount(shape));
  for (let i = 0; i < data.length; i++) {
    let index = 0;
    for (let axis = shape.length - 1, rest = i; axis >= 0; rest = Math.floor(rest / shape[axis--]))
      index += (rest % shape[axis]) * strides[axis];
    data[i] = source[index];
  }
  return { shape, data };
}

/** The float tensors of a `.pth` file, without any `module.` prefix. Nothing in the file is executed. */
export function readCheckpoint(bytes: Buffer): Weights {
  let contents: Contents;
  try {
    contents = bytes.toString('latin1', 0, 2) === 'PK' ? readZip(bytes) : readLegacy(bytes);
  } catch (cause) {
    const fromUnzipping = typeof (cause as { code?: unknown }).code === 'number';
    throw fromUnzipping || [z.ZodError, TypeError, RangeError].some((kind) => cause instanceof kind)
      ? new Error('the file is damaged', { cause })
      : cause;
  }
  const { root } = contents;
  if (!(root instanceof Map)) throw new Error('it holds no dictionary of weights');
  const entries: Map<unknown, unknown> =
    WRAPPER_KEYS.map((key) => root.get(key)).find((value) => value instanceof Map) ?? root;
  const weights: Weights = new Map();
  for (const [name, value] of entries) {
    if (typeof name !== 'string' || !(value instanceof TensorView) || name.endsWith('num_batches_tracked')) continue;
    weights.set(name.replace(/^module\./, ''), materialise(name, value, contents));
  }
  return weights;
}
