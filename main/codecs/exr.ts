import parseExr from 'parse-exr';
import { checkSize, viewOf } from './decoded';
import type { Decoded } from './decoded';

const FLOAT_OUTPUT = 1015;
const CHANNEL_FIELDS = 16;
/** The channel that holds depth, by what renderers and cameras call it, best first. */
const DEPTH_CHANNELS = [/(^|\.)z$/i, /depth/i, /(^|\.)[yv]$/i, /(^|\.)r$/i, /./];

function attribute(bytes: Buffer, name: string, type: string): { start: number; end: number } {
  const label = `${name}\0${type}\0`;
  const at = bytes.subarray(0, 2 ** 20).indexOf(label, 0, 'latin1');
  if (at < 0) throw new Error('its header is damaged');
  const start = at + label.length + 4;
  return { start, end: start + viewOf(bytes, start - 4, 4).getUint32(0, true) };
}

/** One channel of an EXR file. The decoder only knows R, G, B and Y, so the wanted channel is renamed Y. */
export function decodeExr(bytes: Buffer): Decoded {
  const window = viewOf(bytes, attribute(bytes, 'dataWindow', 'box2i').start, 16);
  const [width, height] = [0, 4].map((at) => window.getInt32(at + 8, true) - window.getInt32(at, true) + 1);
  checkSize({ width, height });
  // No EXR compression packs more pixels than this into a byte.
  if (width * height > 2000 * bytes.length) throw new Error('it is cut short');

  const list = attribute(bytes, 'channels', 'chlist');
  viewOf(bytes, list.start, list.end - list.start);
  const channels: { name: string; fields: Buffer }[] = [];
  for (let at = list.start; at < list.end - 1; ) {
    const end = bytes.indexOf(0, at);
    if (end <= at || channels.length > 1000) throw new Error('its header is damaged');
    channels.push({ name: bytes.toString('latin1', at, end), fields: bytes.subarray(end + 1, (at = end + 1 + CHANNEL_FIELDS)) });
  }
  const wanted = DEPTH_CHANNELS.map((pattern) => channels.find(({ name }) => pattern.test(name))).find(Boolean);
  const renamed = Buffer.concat([...channels.flatMap((channel, i) => [Buffer.from(channel === wanted ? 'Y\0' : `other${i}\0`), channel.fields]), Buffer.of(0)]);
  const file = Buffer.concat([bytes.subarray(0, list.start), renamed, bytes.subarray(list.end)]);
  file.writeUInt32LE(renamed.length, list.start - 4);

  let upsideDown: Float32Array;
  try {
    upsideDown = parseExr(new Uint8Array(file).buffer, FLOAT_OUTPUT).data as Float32Array;
  } catch (cause) {
    throw new Error('it is damaged, or uses a part of EXR that is not supported', { cause });
  }
  if (upsideDown.length !== width * height) throw new Error('its header is damaged');
  const data = new Float32Array(width * height);
  for (let y = 0; y < height; y++) data.set(upsideDown.subarray((height - 1 - y) * width, (height - y) * width), y * width);
  return { width, height, channels: 1, data };
}
