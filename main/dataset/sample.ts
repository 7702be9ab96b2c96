import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { renderScene } from '../../core/scene';
import { encodeJpeg, encodePng } from '../codecs/encode';
import { writeWhole } from '../files';
import { homeFolder } from '../paths';

const SCENES = 6;
const SIZE = { width: 640, height: 480 };

/** Renders a few tabletop scenes, with depth in millimetres, unless they are there already. */
export async function writeSample(folder = join(homeFolder(), 'Sample scenes')): Promise<string> {
  for (let number = 1; number <= SCENES; number++) {
    const [colourPath, depthPath] = [
      join(folder, 'rgb', `scene-${number}.jpg`),
      join(folder, 'depth', `scene-${number}.png`),
    ];
    if (existsSync(colourPath) && existsSync(depthPath)) continue;
    const { colour, depth } = renderScene(number, SIZE);
    await writeWhole(
      depthPath,
      await encodePng({ ...SIZE, data: new Uint16Array(depth.data.map((metres) => Math.min(65_535, metres * 1000))) }),
    );
    await writeWhole(colourPath, await encodeJpeg(colour));
  }
  return folder;
}
