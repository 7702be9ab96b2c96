import { dirname, join, parse } from 'node:path';
import { LRUCache } from 'lru-cache';
import * as z from 'zod';
import type { Intrinsics } from '../../core/frame';
import { readText } from '../files';

export interface Camera {
  /** In pixels of the depth file. */
  intrinsics?: Intrinsics;
  metresPerUnit?: number;
}

const bopSchema = z.record(
  z.string(),
  z.object({ cam_K: z.array(z.number()).length(9), depth_scale: z.number().default(1) }),
);
const open3dSchema = z.object({ intrinsic_matrix: z.array(z.number()).length(9) });
const namedSchema = z.object({
  fx: z.number(),
  fy: z.number(),
  cx: z.number().optional(),
  cy: z.number().optional(),
  ppx: z.number().optional(),
  ppy: z.number().optional(),
});

function fromRows(matrix: number[]): Intrinsics {
  const side = matrix.length === 16 ? 4 : 3;
  const [fx, cx, fy, cy] = z.array(z.number()).parse([0, 2, side + 1, side + 2].map((index) => matrix[index]));
  return { fx, fy, cx, cy };
}

function fromText(text: string): () => Camera {
  const intrinsics = fromRows(
    text
      .trim()
      .split(/[\s,]+/)
      .map(Number),
  );
  return () => ({ intrinsics });
}

function fromJson(text: string): () => Camera {
  const json: unknown = JSON.parse(text);
  const matrix = open3dSchema.safeParse(json).data?.intrinsic_matrix;
  if (matrix) return () => ({ intrinsics: { fx: matrix[0], fy: matrix[4], cx: matrix[6], cy: matrix[7] } });
  const { fx, fy, ppx = 0, ppy = 0, cx = ppx, cy = ppy } = namedSchema.parse(json);
  return () => ({ intrinsics: { fx, fy, cx, cy } });
}

function fromBop(text: string): (stem: string) => Camera {
  const cameras = bopSchema.parse(JSON.parse(text));
  return (stem) => {
    const camera = cameras[Number(stem)];
    return camera ? { intrinsics: fromRows(camera.cam_K), metresPerUnit: camera.depth_scale / 1000 } : {};
  };
}

type Lookup = (stem: string) => Camera;

const FILES: Record<string, (text: string) => Lookup> = {
  'scene_camera.json': fromBop,
  'intrinsic/intrinsic_depth.txt': fromText,
  'camera-intrinsics.txt': fromText,
  'intrinsics.txt': fromText,
  'cam_K.txt': fromText,
  'camera_intrinsic.json': fromJson,
  'intrinsics.json': fromJson,
  'camera.json': fromJson,
};

const lookups = new LRUCache<string, Lookup>({
  max: 64,
  ttl: 60_000,
  fetchMethod: async (folder) => {
    const places = [folder, dirname(folder)].flatMap((place) =>
      Object.entries(FILES).map(async ([name, read]) => read(await readText(join(place, name)))),
    );
    const found = (await Promise.allSettled(places)).find((outcome) => outcome.status === 'fulfilled');
    return found?.value ?? ((): Camera => ({}));
  },
  ignoreFetchAbort: true,
});

/** What the files beside a depth map, or one folder up, say about its camera. */
export async function cameraOf(depthPath: string): Promise<Camera> {
  const { dir, name } = parse(depthPath);
  return (await lookups.forceFetch(dir))(name);
}
