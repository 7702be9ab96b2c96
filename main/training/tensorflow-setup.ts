import { exec, execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { delimiter, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import packageJson from '../../package.json';
import { CACHE_FOLDER, PACKAGE_ROOT } from '../paths';

const run = promisify(execFile);
const PACKAGE = '@tensorflow/tfjs-node-gpu';
/** Where the package goes when npm left it out of the app, as it does once its download has failed. */
const OWN_PREFIX = join(CACHE_FOLDER, 'tfjs');
const CONDA_PREFIX = join(CACHE_FOLDER, 'libtensorflow');
const CONDA_PACKAGE = 'libtensorflow=2.19.1=cpu*';

/** For every process that loads TensorFlow. */
export function tensorFlowEnvironment(): NodeJS.ProcessEnv {
  // Node loads the system's C++ library first, and conda-forge's TensorFlow needs a newer one.
  const cppLibrary = join(CONDA_PREFIX, 'lib', 'libstdc++.so.6');
  // Otherwise glibc hands every large tensor back to the kernel, and each step pays to have its pages cleared again.
  const allocator = { MALLOC_MMAP_MAX_: '0', MALLOC_TRIM_THRESHOLD_: String(2 ** 32 - 1), MALLOC_ARENA_MAX: '1' };
  return {
    ...allocator,
    // Otherwise TensorFlow takes all of a GPU's memory, and leaves none for answering clicks.
    TF_FORCE_GPU_ALLOW_GROWTH: 'true',
    NODE_PATH: join(OWN_PREFIX, 'node_modules'),
    ...(existsSync(cppLibrary) && { LD_PRELOAD: cppLibrary }),
  };
}

/** Found by running it. */
export function tensorFlowWorks(): Promise<boolean> {
  const script = `Object.assign(require('util'), { isNullOrUndefined: (x) => x == null, isArray: Array.isArray }); require('${PACKAGE}').scalar(2).square().dataSync()`;
  return run(process.execPath, ['-e', script], {
    cwd: PACKAGE_ROOT,
    env: { ...process.env, ...tensorFlowEnvironment() },
  }).then(
    () => true,
    () => false,
  );
}

async function useOwnDownload(folder: string, signal?: AbortSignal): Promise<void> {
  const PATH = [
    join(folder, 'node_modules', '.bin'),
    join(folder, '..', '..', '.bin'),
    dirname(process.execPath),
    process.env.PATH,
  ].join(delimiter);
  await run(process.execPath, ['scripts/install.js', 'gpu', 'download'], {
    cwd: folder,
    env: { ...process.env, PATH },
    signal,
    timeout: 30 * 60_000,
    maxBuffer: 2 ** 28,
  });
}

async function useCondaForge(folder: string, signal?: AbortSignal): Promise<void> {
  if (!existsSync(join(CONDA_PREFIX, 'lib', 'libtensorflow.so'))) {
    await rm(CONDA_PREFIX, { recursive: true, force: true });
    const create = [
      'create',
      '--yes',
      '--quiet',
      '--prefix',
      CONDA_PREFIX,
      '--override-channels',
      '--channel',
      'conda-forge',
      CONDA_PACKAGE,
    ];
    await run('micromamba', create, { signal })
      .catch(() => run('conda', create, { signal }))
      .catch(async (error: unknown) => {
        await rm(CONDA_PREFIX, { recursive: true, force: true });
        throw error;
      });
  }
  const [libraries, output] = [join(CONDA_PREFIX, 'lib'), join(folder, 'lib', 'napi-v8')];
  await mkdir(output, { recursive: true });
  await run('c++', [
    ...['-std=c++17', '-O2', '-shared', '-fPIC', '-DNAPI_VERSION=8'],
    ...[join(CONDA_PREFIX, 'include'), join(process.execPath, '..', '..', 'include', 'node')].map(
      (path) => `-I${path}`,
    ),
    ...['tfjs_backend.cc', 'tfjs_binding.cc'].map((name) => join(folder, 'binding', name)),
    ...[
      `-L${libraries}`,
      '-ltensorflow',
      '-ltensorflow_framework',
      `-Wl,-rpath,${libraries}`,
      '-o',
      join(output, 'tfjs_binding.node'),
    ],
  ]);
}

async function packageFolder(say: (step: string) => void, signal?: AbortSignal): Promise<string> {
  const folders = [...createRequire(import.meta.url).resolve.paths(PACKAGE)!, join(OWN_PREFIX, 'node_modules')];
  const find = (): string | undefined =>
    folders.map((folder) => join(folder, PACKAGE)).find((folder) => existsSync(folder));
  if (!find()) {
    say('Installing TensorFlow.js');
    await mkdir(OWN_PREFIX, { recursive: true });
    const wanted = `${PACKAGE}@${packageJson.optionalDependencies[PACKAGE]}`;
    // On Windows npm is a script, which only a shell can run.
    await promisify(exec)(`npm install --prefix . --ignore-scripts "${wanted}"`, { cwd: OWN_PREFIX, signal }).catch(
      (cause: unknown) => {
        throw new Error(
          'TensorFlow.js could not be installed. That needs the internet, and npm, which comes with Node.js',
          { cause },
        );
      },
    );
  }
  return find()!;
}

/** Tries the package's own download, then conda-forge's build. Where neither works, the error says what to do. */
export async function setUpTensorFlow(say: (step: string) => void, signal?: AbortSignal): Promise<void> {
  if (await tensorFlowWorks()) return;
  const folder = await packageFolder(say, signal);
  const routes: [string, typeof useOwnDownload][] = [['Downloading TensorFlow', useOwnDownload]];
  if (process.platform === 'linux') routes.push(['Installing TensorFlow from conda-forge', useCondaForge]);
  for (const [step, route] of routes) {
    say(step);
    if (await route(folder, signal).then(tensorFlowWorks, () => false)) return;
    signal?.throwIfAborted();
  }
  throw new Error(
    process.platform === 'linux'
      ? 'TensorFlow could not be downloaded. Install micromamba and a C++ compiler, then run `bianet setup` again'
      : `TensorFlow could not be set up. Training needs Linux or Windows on x64, and a download from storage.googleapis.com`,
  );
}
