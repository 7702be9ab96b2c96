import { Random } from './random';
import { clamp, emptyField, emptyMask } from './raster';
import type { Colour, Field, Raster, Size } from './raster';

type Vector = [number, number, number];
/** Gives red, green and blue from 0 to 255 at a place on a surface, in units of about one object. */
export type Texture = (u: number, v: number) => Vector;

interface Solid {
  kind: 'box' | 'cylinder' | 'ball';
  centre: Vector;
  half: Vector;
  cos: number;
  sin: number;
  texture: Texture;
}

export interface Scene {
  colour: Colour;
  /** Metres along the camera's axis. */
  depth: Field;
  /** 0 on the table and the floor, else the object's number. */
  objects: Raster<Uint8Array>;
}

const FLOOR_LEVEL = -0.75;

export function patternTexture(random: Random): Texture {
  const tint = (): Vector => [random.between(20, 245), random.between(20, 245), random.between(20, 245)];
  const [base, accent] = [tint(), tint()];
  const [across, down, cut] = [
    random.chance(0.5) ? 0 : random.between(2, 9),
    random.between(2, 9),
    random.between(0, 1.3),
  ];
  return (u, v) => (Math.cos(u * across) * Math.sin(v * down) > cut ? accent : base);
}

function grainTexture(random: Random): Texture {
  const [brightness, warmth, contrast] = [random.between(80, 230), random.between(-0.05, 0.3), random.between(0, 0.07)];
  const frequency = random.between(15, 60);
  return (u, v) => {
    const level = brightness * (1 + contrast * Math.sin(u * frequency + 3 * Math.sin(v * 2 + Math.sin(u * 7))));
    return [level, level * (1 - warmth / 2), level * (1 - warmth)];
  };
}

/** The distance along a ray to a solid, or Infinity. On a hit, `local` gets the point in the solid's unit cube. */
function intersect(solid: Solid, origin: Vector, ray: Vector, local: Vector): number {
  const { centre, half, cos, sin, kind } = solid;
  const offX = origin[0] - centre[0];
  const offZ = origin[2] - centre[2];
  const x = (offX * cos - offZ * sin) / half[0];
  const y = (origin[1] - centre[1]) / half[1];
  const z = (offX * sin + offZ * cos) / half[2];
  const dx = (ray[0] * cos - ray[2] * sin) / half[0];
  const dy = ray[1] / half[1];
  const dz = (ray[0] * sin + ray[2] * cos) / half[2];
  let enter = (-Math.sign(dy) - y) / dy;
  let leave = (Math.sign(dy) - y) / dy;
  if (kind === 'box') {
    enter = Math.max(enter, (-Math.sign(dx) - x) / dx, (-Math.sign(dz) - z) / dz);
    leave = Math.min(leave, (Math.sign(dx) - x) / dx, (Math.sign(dz) - z) / dz);
  } else {
    const round = kind === 'ball' ? 1 : 0;
    const a = dx * dx + dz * dz + round * dy * dy;
    const b = x * dx + z * dz + round * y * dy;
    const discriminant = b * b - a * (x * x + z * z + round * y * y - 1);
    if (discriminant < 0) return Infinity;
    enter = Math.max(enter, (-b - Math.sqrt(discriminant)) / a);
    leave = Math.min(leave, (-b + Math.sqrt(discriminant)) / a);
  }
  if (!(enter < leave && enter > 1e-4)) return Infinity;
  local[0] = x + dx * enter;
  local[1] = y + dy * enter;
  local[2] = z + dz * enter;
  return enter;
}

function shadeSolid(
  { kind, cos, sin, texture }: Solid,
  [x, y, z]: Vector,
  light: Vector,
): { albedo: Vector; facing: number } {
  const onTop = kind !== 'ball' && y > 0.9999;
  const onSide = kind === 'box' && Math.abs(x) > 0.9999;
  let normal: Vector = [x, kind === 'ball' ? y : 0, z];
  if (onTop) normal = [0, 1, 0];
  else if (kind === 'box') normal = onSide ? [x, 0, 0] : [0, 0, z];
  const facing =
    (normal[0] * cos + normal[2] * sin) * light[0] +
    normal[1] * light[1] +
    (normal[2] * cos - normal[0] * sin) * light[2];
  return { albedo: onTop ? texture(x, z) : texture(onSide ? z : x, -y), facing };
}

function arrangeSolids(random: Random, texture: (random: Random) => Texture): Solid[] {
  const solids: Solid[] = [];
  const count = 1 + random.below(random.chance(0.3) ? 9 : 4);
  const spread = random.between(0.06, 0.14) + 0.015 * count;
  for (let i = 0; i < count; i++) {
    const kind = random.pick(['box', 'box', 'cylinder', 'cylinder', 'ball'] as const);
    const radius = random.between(0.03, 0.085);
    const half: Vector = [
      radius,
      kind === 'ball' ? radius : random.between(0.02, 0.11),
      kind === 'box' ? random.between(0.02, 0.1) : radius,
    ];
    const under = solids.at(-1);
    const centre: Vector =
      under && under.kind !== 'ball' && under.centre[1] < 0.1 && random.chance(0.25)
        ? [under.centre[0] + random.around(0.02), under.centre[1] + under.half[1] + half[1], under.centre[2]]
        : [random.around(spread * 1.3), half[1], random.around(spread)];
    const turn = random.around(Math.PI);
    solids.push({ kind, centre, half, cos: Math.cos(turn), sin: Math.sin(turn), texture: texture(random) });
  }
  return solids;
}

/** Ray-traces a few objects on a table. The same seed gives the same scene at any size. */
export function renderScene(
  seed: number,
  size: Size,
  objectTexture = patternTexture,
  floorTexture = grainTexture,
): Scene {
  const random = new Random(seed);
  const solids = arrangeSolids(random, objectTexture);
  const [table, floor] = [grainTexture(random), floorTexture(random)];
  const [tableHalfWidth, tableEnd] = [random.between(0.4, 0.9), random.between(0.35, 1.1)];
  const [pitch, range, ambient] = [random.between(0.5, 1.05), random.between(0.6, 1.1), random.between(0.5, 0.8)];
  const [azimuth, elevation] = [random.around(2), random.between(0.7, 1.4)];
  const light: Vector = [
    Math.sin(azimuth) * Math.cos(elevation),
    Math.sin(elevation),
    -Math.cos(azimuth) * Math.cos(elevation),
  ];
  const [sinPitch, cosPitch] = [Math.sin(pitch), Math.cos(pitch)];
  const eye: Vector = [random.around(0.08), range * sinPitch + 0.05, -range * cosPitch];

  const { width, height } = size;
  const scene = {
    colour: { width, height, data: new Uint8Array(width * height * 3) },
    depth: emptyField(size),
    objects: emptyMask(size),
  };
  const [ray, local, spare, point]: Vector[] = [
    [0, 0, 0],
    [0, 0, 0],
    [0, 0, 0],
    [0, 0, 0],
  ];
  for (let i = 0; i < width * height; i++) {
    const up = (0.5 - (Math.floor(i / width) + 0.5) / height) * 0.85;
    ray[0] = (((i % width) + 0.5) / width - 0.5) * 1.13;
    ray[1] = up * cosPitch - sinPitch;
    ray[2] = up * sinPitch + cosPitch;
    let distance = -eye[1] / ray[1];
    const onTable = Math.abs(eye[0] + ray[0] * distance) < tableHalfWidth && eye[2] + ray[2] * distance < tableEnd;
    if (!onTable) distance = (FLOOR_LEVEL - eye[1]) / ray[1];
    let hit = -1;
    for (let s = 0; s < solids.length; s++) {
      const reach = intersect(solids[s], eye, ray, spare);
      if (reach < distance) [distance, hit] = [reach, s];
    }
    for (let axis = 0; axis < 3; axis++) point[axis] = eye[axis] + ray[axis] * distance;
    if (hit >= 0) intersect(solids[hit], eye, ray, local);
    const { albedo, facing } =
      hit >= 0
        ? shadeSolid(solids[hit], local, light)
        : {
            albedo: onTable ? table(point[0] * 3, point[2] * 3) : floor(point[0] / 2, point[2] / 2),
            facing: onTable ? light[1] : 0,
          };
    let lit = Math.max(0, facing);
    for (let s = 0; s < solids.length && lit; s++)
      if (s !== hit && intersect(solids[s], point, light, spare) < Infinity) lit = 0;
    const shade = (ambient + (1.05 - ambient) * lit) * (1 - 0.25 * (ray[0] * ray[0] + up * up));
    for (let c = 0; c < 3; c++) scene.colour.data[i * 3 + c] = clamp(albedo[c] * shade + random.around(3), 0, 255);
    scene.depth.data[i] = distance;
    scene.objects.data[i] = hit + 1;
  }
  return scene;
}
