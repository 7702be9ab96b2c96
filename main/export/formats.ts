import { readFile } from 'node:fs/promises';
import { posix } from 'node:path';
import { fillHoles } from '../../core/editing/morphology';
import { depthBytes } from '../../core/frame';
import { outlines } from '../../core/outline';
import { area, boundingBox, emptyMask } from '../../core/raster';
import type { Mask } from '../../core/raster';
import { columnRuns, compressRuns } from '../../core/rle';
import { encodeJpeg, encodeMask, encodePng } from '../codecs/encode';
import { groupBy } from '../dataset/pairing';
import type { FrameSource, LoadedFrame } from '../dataset/load';

export type Split = 'train' | 'val' | '';
export type Write = (path: string, bytes: string | Uint8Array) => Promise<void>;

export interface ExportedFrame {
  id: string;
  /** Its place in the export, from 1. */
  number: number;
  split: Split;
  source: FrameSource;
  frame: LoadedFrame;
  mask: Mask;
}

/** Writes one layout. `finish` gives remarks for the user. */
export interface Writer {
  add(item: ExportedFrame): Promise<void>;
  finish?(): Promise<string[]>;
}

/** A JPEG that needs no turning is copied, so that it loses nothing. */
async function uprightJpeg({ source, frame: { colour } }: ExportedFrame): Promise<Buffer> {
  const bytes =
    /\.jpe?g$/i.test(source.colour) && (colour.orientation ?? 1) === 1 ? await readFile(source.colour) : undefined;
  return bytes?.[0] === 0xff ? bytes : encodeJpeg(colour);
}

function sod(write: Write): Writer {
  let withoutDepth = 0;
  return {
    async add(item) {
      const { id, split, frame, mask } = item;
      if (!frame.depth) withoutDepth++;
      await write(posix.join(split, 'RGB', `${id}.jpg`), await uprightJpeg(item));
      await write(
        posix.join(split, 'depth', `${id}.png`),
        await encodePng(frame.depth ? depthBytes(frame.depth) : emptyMask(mask)),
      );
      await write(posix.join(split, 'GT', `${id}.png`), await encodeMask(mask));
    },
    finish: async () =>
      withoutDepth
        ? [
            `${withoutDepth} frames have no depth. They got black depth images, because training code pairs files by position.`,
          ]
        : [],
  };
}

function masks(write: Write): Writer {
  return { add: async ({ id, split, mask }) => write(posix.join(split, `${id}.png`), await encodeMask(mask)) };
}

function coco(write: Write): Writer {
  const entries: { number: number; split: Split; image: object; annotations: object[] }[] = [];
  return {
    async add(item) {
      const { number, split, mask } = item;
      const { width, height } = mask;
      const name = `images/${item.id}.jpg`;
      await write(posix.join(split, name), await uprightJpeg(item));
      const box = boundingBox(mask);
      const segmentation = { size: [height, width], counts: compressRuns(columnRuns(mask)) };
      const annotations = box
        ? [
            {
              id: number,
              image_id: number,
              category_id: 1,
              segmentation,
              area: area(mask),
              bbox: [box.x, box.y, box.width, box.height],
              iscrowd: 0,
            },
          ]
        : [];
      entries.push({ number, split, image: { id: number, file_name: name, width, height }, annotations });
    },
    async finish() {
      for (const [split, group] of groupBy(
        entries.sort((a, b) => a.number - b.number),
        (entry) => entry.split,
      )) {
        const file = {
          info: { description: 'Exported by BiANet Studio' },
          licenses: [],
          categories: [{ id: 1, name: 'object' }],
          images: group.map(({ image }) => image),
          annotations: group.flatMap(({ annotations }) => annotations),
        };
        await write(posix.join(split, 'annotations.json'), JSON.stringify(file));
      }
      return [];
    },
  };
}

function yolo(write: Write): Writer {
  let [withHoles, isSplit] = [0, false];
  return {
    async add(item) {
      const { id, split, mask } = item;
      const filled = fillHoles(mask);
      if (area(filled) > area(mask)) withHoles++;
      isSplit ||= split !== '';
      const lines = outlines(filled).map(
        (corners) =>
          `0 ${corners.map(({ x, y }) => `${(x / mask.width).toFixed(6)} ${(y / mask.height).toFixed(6)}`).join(' ')}\n`,
      );
      await write(posix.join('images', split, `${id}.jpg`), await uprightJpeg(item));
      await write(posix.join('labels', split, `${id}.txt`), lines.join(''));
    },
    async finish() {
      await write(
        'data.yaml',
        `train: images${isSplit ? '/train' : ''}\nval: images${isSplit ? '/val' : ''}\nnames:\n  0: object\n`,
      );
      return [
        `YOLO polygons cannot hold holes (filled in ${withHoles} masks), and each island becomes an object of its own. COCO keeps both.`,
      ];
    },
  };
}

export const WRITERS = { sod, masks, coco, yolo } satisfies Record<string, (write: Write) => Writer>;
