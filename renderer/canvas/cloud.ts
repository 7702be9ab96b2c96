import {
  BufferAttribute,
  BufferGeometry,
  Matrix4,
  PerspectiveCamera,
  Points,
  PointsMaterial,
  Scene,
  Vector3,
  WebGLRenderer,
} from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import { quantile } from '../../core/depth';
import type { Depth } from '../../core/frame';
import { TINTS } from '../../core/overlay';
import { pointCloud } from '../../core/point-cloud';
import { maskWhere } from '../../core/raster';
import type { Mask, Point, Size } from '../../core/raster';
import { polygon } from '../../core/shapes';
import type { OpenFrame } from '../editing/open-frame';

const MOST_POINTS = 160_000;

/** A frame as points in space, tinted by its mask. */
export class Cloud {
  readonly controls: OrbitControls;
  private readonly renderer: WebGLRenderer;
  private readonly camera = new PerspectiveCamera(45);
  private readonly points = new Points(
    new BufferGeometry(),
    new PointsMaterial({ size: 2, sizeAttenuation: false, vertexColors: true }),
  );
  private readonly scene = new Scene().add(this.points);
  private positions: Float32Array = new Float32Array();
  /** The pixels that are drawn. */
  private drawn: number[] = [];
  private size: Size = { width: 1, height: 1 };
  private scheduled = 0;

  constructor(canvas: HTMLCanvasElement) {
    this.renderer = new WebGLRenderer({ canvas, alpha: true });
    this.renderer.outputColorSpace = 'srgb-linear';
    this.controls = new OrbitControls(this.camera, canvas);
    this.controls.addEventListener('change', () => this.render());
  }

  /** Looks at the object from a little to the side, where stray background stands out. */
  show(frame: OpenFrame, depth: Depth): void {
    const { width, height } = depth.values;
    const step = Math.ceil(Math.sqrt((width * height) / MOST_POINTS));
    this.positions = pointCloud(depth);
    this.drawn = [];
    for (let y = 0; y < height; y += step)
      for (let i = y * width; i < (y + 1) * width; i += step)
        if (!Number.isNaN(this.positions[3 * i])) this.drawn.push(i);
    const coordinates = Float32Array.from(
      { length: 3 * this.drawn.length },
      (_, i) => this.positions[3 * this.drawn[Math.floor(i / 3)] + (i % 3)],
    );
    this.points.geometry.dispose();
    this.points.geometry = new BufferGeometry()
      .setAttribute('position', new BufferAttribute(coordinates, 3))
      .setAttribute('color', new BufferAttribute(new Uint8Array(coordinates.length), 3, true));

    const masked = this.drawn.filter((i) => frame.editor.mask.data[i]);
    const sorted = [0, 1, 2].map((axis) =>
      Float32Array.from(masked.length ? masked : this.drawn, (i) => this.positions[3 * i + axis]).sort(),
    );
    const [low, high] = [0.05, 0.95].map(
      (share) => new Vector3(...sorted.map((values) => quantile(values, share) ?? -1)),
    );
    const target = this.controls.target.lerpVectors(low, high, 0.5);
    this.camera.position
      .copy(target)
      .addScaledVector(new Vector3(0.75, 0.25, 0.95), Math.max(target.length(), 2 * low.distanceTo(high)));
    Object.assign(this.camera, { near: target.length() / 100, far: target.length() * 100 }).updateProjectionMatrix();
    this.controls.update();
    this.tint(frame);
  }

  tint({ colour, editor: { mask } }: OpenFrame): void {
    const colours = this.points.geometry.getAttribute('color');
    this.drawn.forEach((pixel, i) => {
      for (let c = 0; c < 3; c++)
        colours.array[3 * i + c] = mask.data[pixel]
          ? 0.35 * colour.data[3 * pixel + c] + 0.65 * TINTS.mask[c]
          : 0.7 * colour.data[3 * pixel + c];
    });
    colours.needsUpdate = true;
    this.render();
  }

  resize(size: Size): void {
    this.size = size;
    this.renderer.setPixelRatio(devicePixelRatio);
    this.renderer.setSize(size.width, size.height, false);
    Object.assign(this.camera, { aspect: size.width / size.height }).updateProjectionMatrix();
    this.render();
  }

  /** The mask without the pixels, drawn or not, that a loop on the screen surrounds. */
  without(mask: Mask, loop: Point[]): Mask {
    const { box, pixels } = polygon(this.size, loop);
    this.camera.updateMatrixWorld();
    const projection = new Matrix4().multiplyMatrices(this.camera.projectionMatrix, this.camera.matrixWorldInverse);
    const point = new Vector3();
    return maskWhere(mask, (i) => {
      if (!mask.data[i]) return false;
      point.fromArray(this.positions, 3 * i).applyMatrix4(projection);
      const x = Math.floor(((point.x + 1) * this.size.width) / 2) - box.x;
      const y = Math.floor(((1 - point.y) * this.size.height) / 2) - box.y;
      return !(Math.abs(point.z) <= 1 && x >= 0 && x < box.width && pixels.data[y * box.width + x]);
    });
  }

  dispose(): void {
    cancelAnimationFrame(this.scheduled);
    this.controls.dispose();
    this.points.geometry.dispose();
    this.renderer.dispose();
    this.renderer.forceContextLoss();
  }

  private render(): void {
    cancelAnimationFrame(this.scheduled);
    this.scheduled = requestAnimationFrame(() => this.renderer.render(this.scene, this.camera));
  }
}
