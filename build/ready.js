// Plain JavaScript, because it runs before anything is installed. It installs and builds only what is out of date,
// and keeps standard output free for the command that follows.
import { spawnSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const SOURCES = ['build', 'core', 'electron', 'main', 'models', 'renderer'];

const modified = (path) => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;

function run(command, parameters, shell = false) {
  const { status } = spawnSync(command, parameters, { cwd: root, stdio: ['ignore', 2, 2], shell });
  if (status !== 0) process.exit(status ?? 1);
}

if (modified('package-lock.json') > modified('node_modules/.package-lock.json')) {
  // A global install from a git URL hands its own settings down to this one.
  run('npm ci --global=false --prefix=. --include=dev --ignore-scripts --loglevel=error', [], true);
}
const files = SOURCES.flatMap((folder) =>
  readdirSync(join(root, folder), { recursive: true }).map((name) => join(folder, name)),
);
if (Math.max(...[...files, 'package.json'].map(modified)) > modified('dist/built')) {
  run(process.execPath, ['--import', 'tsx', 'build/bundle.ts']);
}
