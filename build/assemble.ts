import { cp, readFile, rm, writeFile } from 'node:fs/promises';
import { existsSync } from 'node:fs';
import { join, sep } from 'node:path';
import sharp from 'sharp';
import packageJson from '../package.json';

// Gathers what electron-builder packs: the bundles, the weights, this platform's native libraries and this Node.
const out = process.argv[2] ?? 'release';
const app = join(out, 'app');
const { name, productName, version, description, license, type, main } = packageJson;
const dependencies = Object.fromEntries(
  Object.entries(packageJson.dependencies).filter(([name]) => name !== 'electron'),
);

function isForThisPlatform(path: string): boolean {
  const [platform = process.platform, arch = process.arch] =
    path
      .split(/napi-v\d+/)[1]
      ?.split(sep)
      .slice(1) ?? [];
  return platform === process.platform && arch === process.arch;
}

/** Only what npm installed is there, so optional packages of other platforms are passed over. */
async function copyPackage(packageName: string): Promise<void> {
  const source = join('node_modules', packageName);
  if (!existsSync(source) || existsSync(join(app, source))) return;
  await cp(source, join(app, source), { recursive: true, filter: isForThisPlatform });
  const manifest = JSON.parse(await readFile(join(source, 'package.json'), 'utf8'));
  for (const dependency of Object.keys({ ...manifest.dependencies, ...manifest.optionalDependencies }))
    await copyPackage(dependency);
}

await rm(app, { recursive: true, force: true });
for (const path of ['dist', 'models/default.safetensors', 'LICENSE'])
  await cp(path, join(app, path), { recursive: true });
for (const dependency of Object.keys(dependencies)) await copyPackage(dependency);
const author = 'The BiANet Studio contributors';
await writeFile(
  join(app, 'package.json'),
  JSON.stringify({ name, productName, version, description, author, license, type, main, dependencies }, null, 2),
);
await cp(process.execPath, join(out, 'runtime', process.platform === 'win32' ? 'node.exe' : 'node'), {
  dereference: true,
});
await sharp('renderer/public/icon.svg', { density: 1152 }).toFile(join(out, 'icon.png'));
