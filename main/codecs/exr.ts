import { runInNewContext } from 'node:vm';
import parseExr from 'parse-exr';
import { checkSize, viewOf } from './decoded';
import type { Decoded } from './decoded';

const FLOAT_OUTPUT = 1015;
const CHANNEL_FIELDS = 16;
/** The channel that holds depth, by what renderers and cameras call it, best first. */
const DEPTH_CHANNELS = [/(^|\.)z$/i, /depth/i, /(^|\.)[yv]$/i, /(^|\.)r$/i, /./];

/** All that the decoder needs. It loops for ever on some damaged headers, so it gets a checked one. */
const NEEDED_ATTRIBUTES = [
  'channels chlist',
  'compression compression',
  'dataWindow box2i',
  'lineOrder lineOrder',
  'tiles tiledesc',
];
const TILED_OR_LONG_NAMES = 0b110;

interface Attribute {
  type: string;
  value: Buffer;
}

function readName(bytes: Buffer, start: number): string {
  const length = bytes.subarray(start, start + 256).indexOf(0);
  if (length < 0) throw new Error('its header is damaged');
  return bytes.toString('latin1', start, start + length);
}

function readHeader(bytes: Buffer): { attributes: Map<string, Attribute>; end: number } {
  const attributes = new Map<string, Attribute>();
  let at = 8;
  for (let name = readName(bytes, at); name; name = readName(bytes, at)) {
    const type = readName(bytes, at + name.length + 1);
    const start = at + name.length + type.length + 6;
    at = start + viewOf(bytes, start - 4, 4).getUint32(0, true);
    if (NEEDED_ATTRIBUTES.includes(`${name} ${type}`)) attributes.set(name, { type, value: bytes.subarray(start, at) });
  }
  if (!attributes.has('channels') || !attributes.has('dataWindow')) throw new Error('its header is damaged');
  if (bytes[5] & ~TILED_OR_LONG_NAMES) throw new Error('it is a deep or multi-part EXR file, which is not supported');
  return { attributes, end: at };
}

/** The decoder only knows R, G, B and Y, so the channel that holds depth is renamed Y. */
function withDepthAsY(list: Buffer): Buffer {
  const channels: { name: string; fields: Buffer }[] = [];
  for (let at = 0, name = readName(list, 0); name; name = readName(list, at)) {
    channels.push({ name, fields: list.subarray(at + name.length + 1, (at += name.length + 1 + CHANNEL_FIELDS)) });
  }
  const wanted = DEPTH_CHANNELS.map((pattern) => channels.find(({ name }) => pattern.test(name))).find(Boolean);
  return Buffer.concat([
    ...channels.flatMap((channel, i) => [Buffer.from(channel === wanted ? 'Y\0' : `other${i}\0`), channel.fields]),
    Buffer.of(0),
  ]);
}

/** The depth channel of an EXR file. */
export function decodeExr(bytes: Buffer): Decoded {
  const { attributes, end } = readHeader(bytes);
  const window = viewOf(attributes.get('dataWindow')!.value, 0, 16);
  const [width, height] = [0, 4].map((at) => window.getInt32(at + 8, true) - window.getInt32(at, true) + 1);
  checkSize({ width, height });
  // No EXR compression packs more pixels than this into a byte.
  if (width * height > 2000 * bytes.length) throw new Error('it is cut short');
  const header = [...attributes].flatMap(([name, { type, value }]) => {
    const kept = name === 'channels' ? withDepthAsY(value) : value;
    return [Buffer.from(`${name}\0${type}\0`, 'latin1'), Buffer.from(Uint32Array.of(kept.length).buffer), kept];
  });
  const file = new Uint8Array(Buffer.concat([bytes.subarray(0, 8), ...header, bytes.subarray(end)]));

  let upsideDown: Float32Array;
  try {
    const parse = (): unknown => parseExr(file.buffer, FLOAT_OUTPUT).data;
    // Damaged pixel data can send it round in circles too.
    upsideDown = runInNewContext(
      'parse()',
      { parse },
      { timeout: 2000 + Math.ceil((width * height) / 200) },
    ) as Float32Array;
  } catch (cause) {
    throw new Error('it is damaged, or uses a part of EXR that is not supported', { cause });
  }
  if (upsideDown.length !== width * height) throw new Error('its header is damaged');
  const data = new Float32Array(width * height);
  for (let y = 0; y < height; y++)
    data.set(upsideDown.subarray((height - 1 - y) * width, (height - y) * width), y * width);
  return { width, height, channels: 1, data };
}
