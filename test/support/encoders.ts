import { deflateSync } from 'node:zlib';

const swapped = (array, bigEndian) => {
  const bytes = Buffer.from(array.slice().buffer);
  return bigEndian && array.BYTES_PER_ELEMENT > 1 ? bytes[`swap${8 * array.BYTES_PER_ELEMENT}`]() : bytes;
};

export function npy(
  { width, height, data },
  type,
  { bigEndian = false, fortran = false, shape = `(${height}, ${width})` } = {},
) {
  const Type = { u1: Uint8Array, u2: Uint16Array, i4: Int32Array, f4: Float32Array, f8: Float64Array }[type];
  const header =
    `{'descr': '${bigEndian ? '>' : '<'}${type}', 'fortran_order': ${fortran ? 'True' : 'False'}, 'shape': ${shape}, }`.padEnd(
      117,
    ) + '\n';
  const values = Type.from(data, (value, i) => (fortran ? data[(i % height) * width + Math.floor(i / height)] : value));
  return Buffer.concat([Buffer.from(`\x93NUMPY\x01\x00\x76\x00${header}`, 'latin1'), swapped(values, bigEndian)]);
}

export function pgm({ width, height, data }, text = false) {
  const header = `P${text ? 2 : 5}\n# a comment\n${width} ${height}\n65535\n`;
  return Buffer.concat([
    Buffer.from(header),
    text ? Buffer.from(data.join(' ')) : swapped(Uint16Array.from(data), true),
  ]);
}

export function pfm({ width, height, data }, bigEndian = false) {
  const upsideDown = Float32Array.from(
    data,
    (_, i) => data[(height - 1 - Math.floor(i / width)) * width + (i % width)],
  );
  return Buffer.concat([
    Buffer.from(`Pf\n${width} ${height}\n${bigEndian ? '' : '-'}1.0\n`),
    swapped(upsideDown, bigEndian),
  ]);
}

/** Float scanlines, ZIP-compressed where that is smaller. Channels other than `depthChannel` hold ones. */
export function exr({ width, height, data }, channels, depthChannel) {
  const integers = (...values) => Buffer.from(Int32Array.from(values).buffer);
  const attribute = (name, type, value) => [Buffer.from(`${name}\0${type}\0`), integers(value.length), value];
  const window = integers(0, 0, width - 1, height - 1);
  const header = Buffer.concat([
    Buffer.from('v/1\x01\x02\0\0\0', 'latin1'),
    ...attribute(
      'channels',
      'chlist',
      Buffer.concat([...channels.flatMap((name) => [Buffer.from(`${name}\0`), integers(2, 0, 1, 1)]), Buffer.of(0)]),
    ),
    ...attribute('compression', 'compression', Buffer.of(2)),
    ...attribute('dataWindow', 'box2i', window),
    ...attribute('displayWindow', 'box2i', window),
    ...attribute('lineOrder', 'lineOrder', Buffer.of(0)),
    Buffer.alloc(1 + 8 * height),
  ]);
  const lines = Array.from({ length: height }, (_, y) => {
    const raw = Buffer.concat(
      channels.map((name) =>
        swapped(Float32Array.from({ length: width }, (_, x) => (name === depthChannel ? data[y * width + x] : 1))),
      ),
    );
    const split = [...raw.filter((_, i) => i % 2 === 0), ...raw.filter((_, i) => i % 2 === 1)];
    const packed = deflateSync(Uint8Array.from(split, (byte, i) => (i ? byte - split[i - 1] + 128 : byte)));
    const stored = packed.length < raw.length ? packed : raw;
    return Buffer.concat([integers(y, stored.length), stored]);
  });
  return Buffer.concat([header, ...lines]);
}
