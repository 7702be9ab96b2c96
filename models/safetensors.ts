import * as z from 'zod';
import { elementCount } from './weights';
import type { Weights } from './weights';

const SCALE_SUFFIX = '.quantisation_scale';
const ARRAY_TYPES = { F32: Float32Array, I8: Int8Array } as const;

const entrySchema = z.object({
  dtype: z.string(),
  shape: z.array(z.int().nonnegative()),
  data_offsets: z.tuple([z.int().nonnegative(), z.int().nonnegative()]),
});
const headerSchema = z.object({ __metadata__: z.record(z.string(), z.string()).optional() }).catchall(entrySchema);

export interface TensorFile {
  metadata: Record<string, string>;
  weights: Weights;
}

function readHeader(bytes: Buffer): { header: z.infer<typeof headerSchema>; body: Buffer } {
  try {
    const end = 8 + Number(bytes.readBigUInt64LE(0));
    if (end > bytes.length) throw new RangeError('The header is longer than the file');
    return { header: headerSchema.parse(JSON.parse(bytes.toString('utf8', 8, end))), body: bytes.subarray(end) };
  } catch (cause) {
    throw new Error('not a safetensors file', { cause });
  }
}

export function decodeSafetensors(bytes: Buffer): TensorFile {
  const { header, body } = readHeader(bytes);
  const { __metadata__: metadata = {}, ...entries } = header;
  const read = (name: string): Float32Array | Int8Array => {
    if (!Object.hasOwn(entries, name)) throw new Error(`tensor ${name} is missing`);
    const {
      dtype,
      shape,
      data_offsets: [start, end],
    } = entries[name];
    if (dtype !== 'F32' && dtype !== 'I8') throw new Error(`tensor ${name} holds ${dtype}, not F32 or I8`);
    const Type = ARRAY_TYPES[dtype];
    const count = elementCount(shape);
    if (end > body.length || end - start !== count * Type.BYTES_PER_ELEMENT)
      throw new Error(`tensor ${name} is cut short`);
    const offset = body.byteOffset + start;
    const buffer = body.buffer as ArrayBuffer;
    return offset % Type.BYTES_PER_ELEMENT
      ? new Type(buffer.slice(offset, offset + end - start))
      : new Type(buffer, offset, count);
  };
  const weights: Weights = new Map();
  for (const [name, { shape, dtype }] of Object.entries(entries)) {
    // PyTorch's only 64-bit integers in these networks count the batches that a batch norm has seen.
    if (name.endsWith(SCALE_SUFFIX) || dtype === 'I64') continue;
    const data = read(name);
    weights.set(
      name,
      data instanceof Int8Array
        ? { shape, data, scale: Float32Array.from(read(name + SCALE_SUFFIX)) }
        : { shape, data },
    );
  }
  return { metadata, weights };
}

export function encodeSafetensors({ metadata, weights }: TensorFile): Buffer {
  const arrays = [...weights].flatMap(([name, tensor]) => [
    { name, shape: tensor.shape, data: tensor.data },
    ...('scale' in tensor ? [{ name: name + SCALE_SUFFIX, shape: [tensor.scale.length], data: tensor.scale }] : []),
  ]);
  // Floats go first, so that they stay aligned and can be read in place.
  arrays.sort((a, b) => b.data.BYTES_PER_ELEMENT - a.data.BYTES_PER_ELEMENT);
  const header: Record<string, unknown> = { __metadata__: metadata };
  let offset = 0;
  for (const { name, shape, data } of arrays) {
    header[name] = {
      dtype: data instanceof Int8Array ? 'I8' : 'F32',
      shape,
      data_offsets: [offset, (offset += data.byteLength)],
    };
  }
  const json = Buffer.from(JSON.stringify(header));
  const head = Buffer.alloc(8 + Math.ceil(json.length / 8) * 8, ' ');
  head.writeBigUInt64LE(BigInt(head.length - 8));
  json.copy(head, 8);
  return Buffer.concat([
    head,
    ...arrays.map(({ data }) => new Uint8Array(data.buffer, data.byteOffset, data.byteLength)),
  ]);
}
