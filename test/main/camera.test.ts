import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cameraOf } from '../../main/dataset/camera';
import { writeFiles } from '../support/files';

const INTRINSICS = { fx: 570.5, fy: 571, cx: 320, cy: 240 };
const FILES = {
  'intrinsics.txt': '570.5 0 320\n0 571 240\n0 0 1\n',
  'camera.json': JSON.stringify(INTRINSICS, null, 2),
  'camera_intrinsic.json': JSON.stringify({ intrinsic_matrix: [570.5, 0, 0, 0, 571, 0, 320, 240, 1] }),
  'scene_camera.json': JSON.stringify({ 7: { cam_K: [570.5, 0, 320, 0, 571, 240, 0, 0, 1] } }),
};

test.each(Object.entries(FILES))('%s gives the camera, also as a Windows editor saves it', async (name, text) => {
  for (const saved of [text, `\uFEFF${text.replaceAll('\n', '\r\n')}`]) {
    const { intrinsics } = await cameraOf(join(writeFiles({ [name]: saved }), 'depth', '000007.png'));
    expect(intrinsics).toEqual(INTRINSICS);
  }
});
