// What makes a built checkout installable by npm.
import { lstatSync, mkdirSync, readFileSync, unlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

// ONNX Runtime's install script downloads its CUDA provider from NuGet, and fails the whole install where it cannot.
// A package cannot turn off a dependency's script, so ours carries a copy without it. `bianet setup --cuda` runs it.
const manifest = new URL('../node_modules/onnxruntime-node/package.json', import.meta.url);
writeFileSync(manifest, JSON.stringify({ ...JSON.parse(readFileSync(manifest, 'utf8')), scripts: {} }, null, 2));

// Installing globally from a git URL, npm links its temporary clone in as the package, and then unpacks through the link.
const { _PACOTE_NO_PREPARE_: isGitInstall, npm_config_global_prefix: prefix, npm_package_name: name } = process.env;
if (isGitInstall && prefix) {
  const installed = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', name);
  if (process.env.npm_config_global && lstatSync(installed, { throwIfNoEntry: false })?.isSymbolicLink()) {
    unlinkSync(installed);
    mkdirSync(installed);
  }
}
