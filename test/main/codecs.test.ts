import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { encode as encodeBmp } from 'bmp-ts';
import fc from 'fast-check';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { COLOUR_MAPS, colourise } from '../../core/colour-maps';
import { area, maskWhere, threshold } from '../../core/raster';
import { boxBlur } from '../../core/resample';
import { decodeBytes } from '../../main/codecs/decode';
import { toRawDepth } from '../../main/codecs/depth';
import { encodeMask, encodePng, fromPixels } from '../../main/codecs/encode';
import { toMask } from '../../main/codecs/mask';
import { loadFrame } from '../../main/dataset/load';
import { exr, npy, pfm, pgm } from '../support/encoders';
import { differingPixels, scene, writeFiles } from '../support/files';

const anyDepth = fc
  .tuple(fc.integer({ min: 2, max: 9 }), fc.integer({ min: 2, max: 9 }))
  .chain(([width, height]) =>
    fc.uint16Array({ minLength: width * height, maxLength: width * height }).map((data) => ({ width, height, data })),
  );

const ENCODERS = {
  'NPY uint16': (image) => npy(image, 'u2'),
  'NPY big-endian float': (image) => npy(image, 'f4', { bigEndian: true }),
  'NPY Fortran double': (image) => npy(image, 'f8', { fortran: true }),
  'NPY with spare axes': (image) => npy(image, 'i4', { shape: `(1, ${image.height}, ${image.width}, 1)` }),
  'binary PGM': (image) => pgm(image),
  'text PGM': (image) => pgm(image, true),
  PFM: (image) => pfm(image),
  'big-endian PFM': (image) => pfm(image, true),
  'EXR with a lone Z': (image) => exr(image, ['Z'], 'Z'),
  'EXR with colour and Z': (image) => exr(image, ['B', 'G', 'R', 'Z'], 'Z'),
  'EXR with a layer': (image) => exr(image, ['View.Depth.V'], 'View.Depth.V'),
};

describe.each(Object.entries(ENCODERS))('%s', (_, encode) => {
  test('gives back every value', () =>
    fc.assert(
      fc.asyncProperty(anyDepth, async (image) => {
        const { width, height, data } = await decodeBytes(encode(image), 'numbers');
        expect([width, height, ...data]).toEqual([image.width, image.height, ...image.data]);
      }),
      { numRuns: 30 },
    ));

  test('cut or altered, gives a whole image or a plain message', () =>
    fc.assert(
      fc.asyncProperty(anyDepth, fc.nat(), fc.option(fc.nat(255)), async (image, place, byte) => {
        const whole = encode(image);
        const bytes =
          byte === null
            ? whole.subarray(0, place % whole.length)
            : whole.fill(byte, place % whole.length, (place % whole.length) + 1);
        const outcome = await decodeBytes(bytes, 'numbers').catch((error) => error);
        if (outcome instanceof Error) expect(outcome.message).toMatch(/^(it |its |an array)/);
        else expect(outcome.data.length).toBe(outcome.width * outcome.height * outcome.channels);
      }),
    ));
});

test('a header that lies about its size is refused before anything is allocated', async () => {
  const png = await encodeMask(scene(1).mask);
  png.writeUInt32BE(60_000, 16);
  png.writeUInt32BE(60_000, 20);
  png.writeUInt32BE(crc32(png.subarray(12, 29)), 29);
  for (const bytes of [
    png,
    Buffer.from('P5 60000 60000 255\n'),
    npy({ data: [] }, 'u1', { shape: '(60000, 60000)' }),
  ]) {
    await expect(decodeBytes(bytes, 'numbers')).rejects.toThrow('limit of 100 megapixels');
  }
  await expect(decodeBytes(Buffer.from('Pf 9000 9000 -1\n1234'), 'numbers')).rejects.toThrow('cut short');
});

describe('masks', () => {
  const { mask, colour } = scene(2);
  const { width, height } = mask;
  const painted = (on, off) => {
    const data = Uint8Array.from(
      [...mask.data].flatMap((value, i) => (value ? (typeof on === 'function' ? on(i) : on) : off)),
    );
    return sharp(data, { raw: { width, height, channels: off.length } });
  };
  const forms = {
    '0 and 1': () => painted([1], [0]).toColourspace('b-w').png(),
    '1-bit': () => painted([255], [0]).png({ palette: true, colours: 2 }),
    'dark red palette': () => painted([128, 0, 0], [0, 0, 0]).png({ palette: true }),
    'blue on black': () => painted([0, 0, 200], [0, 0, 0]).png(),
    'yellow on purple': () => painted([253, 231, 37], [68, 1, 84]).png(),
    'alpha only': () => painted([0, 0, 0, 255], [0, 0, 0, 0]).png(),
    'grey with alpha': () => painted([255, 255], [255, 0]).toColourspace('b-w').png(),
    'opaque alpha': () => painted([255, 255, 255, 255], [0, 0, 0, 255]).png(),
    'cut-out photograph': () => painted((i) => [...colour.data.subarray(3 * i, 3 * i + 3), 255], [9, 9, 9, 0]).png(),
    'small instance numbers': () => painted((i) => [i % width < 80 ? 1 : 7], [0]).png(),
    'spread instance numbers': () => painted((i) => [i % width < 80 ? 40 : 255], [0]).png(),
    '16-bit instance numbers': () =>
      fromPixels({
        width,
        height,
        data: Uint16Array.from(mask.data, (value, i) => value * (i % width < 80 ? 3 : 26_001)),
      }).png(),
    JPEG: () => painted([255], [0]).jpeg({ quality: 85 }),
    'with a colour profile': () => painted([1, 1, 1], [0, 0, 0]).withIccProfile('srgb').png(),
  };
  test.each(Object.keys(forms))('%s', async (form) => {
    expect(differingPixels(toMask(await decodeBytes(await forms[form]().toBuffer(), 'numbers')), mask)).toBe(0);
  });

  test('a soft edge is cut in the middle', async () => {
    const soft = { width, height, data: Uint8Array.from(boxBlur(mask, 2).data, (share) => share * 255) };
    expect(differingPixels(toMask(await decodeBytes(await encodePng(soft), 'numbers')), threshold(soft, 129))).toBe(0);
  });

  test.each([0, 1])('a mask that is %i everywhere stays so, as PNG and as JPEG', async (value) => {
    const png = await encodeMask(maskWhere(mask, () => value));
    for (const bytes of [png, await sharp(png).jpeg().toBuffer()])
      expect(area(toMask(await decodeBytes(bytes, 'numbers')))).toBe(value * width * height);
  });
});

describe('depth', () => {
  const ramp = {
    width: 200,
    height: 8,
    data: Float32Array.from({ length: 1600 }, (_, i) => 0.1 + (0.8 * (i % 200)) / 199),
  };
  const read = async (bytes) => toRawDepth(await decodeBytes(bytes, 'numbers'));

  test.each(COLOUR_MAPS)('false colour in %s is turned back into levels', async (map) => {
    const { kind, values } = await read(await encodePng(colourise(ramp, map)));
    expect(kind).toBe('false colour');
    expect(Math.max(...values.data.map((level, i) => Math.abs(level - 255 * ramp.data[i])))).toBeLessThan(2);
  });

  test('an unknown colour map is refused by name', async () => {
    const data = Uint8Array.from([...ramp.data].flatMap((value) => [255, 255 * value, 255]));
    await expect(read(await encodePng({ ...ramp, data }))).rejects.toThrow('false-colour');
  });

  test('16-bit PNG and TIFF keep every value, and 0 and 65535 are holes', async () => {
    const image = { width: 4, height: 1, data: Uint16Array.of(0, 1001, 40_003, 65_535) };
    for (const bytes of [await encodePng(image), await fromPixels(image).tiff({ compression: 'lzw' }).toBuffer()])
      expect([...(await read(bytes)).values.data]).toEqual([NaN, 1001, 40_003, NaN]);
  });

  test('floats that are not distances are holes', async () => {
    expect([
      ...(await read(pfm({ width: 6, height: 1, data: [1.5, 0, -1, Infinity, NaN, 1e10] }))).values.data,
    ]).toEqual([1.5, NaN, NaN, NaN, NaN, NaN]);
  });
});

test('BMP colour keeps its channel order', async () => {
  const bmp = encodeBmp({ width: 1, height: 1, bitPP: 24, data: Buffer.of(0, 30, 20, 10) }).data;
  expect([...(await decodeBytes(bmp, 'colour')).data]).toEqual([10, 20, 30]);
});

test.each([5, 6, 7, 8])(
  'depth stored as the sensor lay is turned with a colour image of orientation %i',
  async (orientation) => {
    const { mask } = scene(2);
    const grey = { ...mask, data: mask.data.map((value) => 20 + 200 * value) };
    const folder = writeFiles({
      'a.png': await fromPixels(grey).withMetadata({ orientation }).png().toBuffer(),
      'b.png': await encodePng(grey),
    });
    const { colour, depth } = await loadFrame({
      colour: join(folder, 'a.png'),
      depth: join(folder, 'b.png'),
      readings: {},
      override: {},
    });
    expect([colour.width, colour.height]).toEqual([120, 160]);
    expect(
      differingPixels(
        threshold(depth.values),
        maskWhere(colour, (i) => colour.data[3 * i] > 128),
      ),
    ).toBe(0);
  },
);
