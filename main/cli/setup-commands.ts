import { execFile } from 'node:child_process';
import { createRequire } from 'node:module';
import { promisify } from 'node:util';
import type { Command } from 'commander';
import { DEVICE_NAMES, rememberFastest, tryDevices } from '../inference/devices';
import { setUpTensorFlow } from '../training/tensorflow-setup';
import { printResult, warn } from './output';
import type { JsonOption } from './output';

const REMEDIES: Record<string, string> = {
  cuda: 'needs an NVIDIA GPU, CUDA and cuDNN, and ONNX Runtime’s CUDA provider: `bianet setup --cuda`',
  webgpu: 'needs a GPU with a current Vulkan, Direct3D 12 or Metal driver',
  dml: 'needs a GPU with Direct3D 12',
  coreml: 'needs Apple silicon',
  tensorflow: 'only training needs it: `bianet setup` installs it',
};

async function doctor(options: JsonOption): Promise<void> {
  const trials = await tryDevices();
  const auto = await rememberFastest(trials);
  const lines = trials.map((trial) => {
    const outcome =
      'failure' in trial
        ? `no (${trial.failure.slice(0, 90)}); ${REMEDIES[trial.device]}`
        : `${trial.milliseconds.toFixed(0)} ms a frame${trial.device === 'tensorflow' ? ` on the ${trial.onGpu ? 'GPU' : 'CPU'}` : ''}`;
    return `${DEVICE_NAMES[trial.device].padEnd(12)}${outcome}`;
  });
  printResult(
    options,
    { node: process.version, auto, devices: trials },
    [...lines, `--device auto uses ${DEVICE_NAMES[auto]}`].join('\n'),
  );
}

async function setUpCudaProvider(options: JsonOption): Promise<void> {
  if (process.platform !== 'linux' || process.arch !== 'x64')
    throw new Error('ONNX Runtime has a CUDA provider for Linux x64 only. Other systems use their GPU without one');
  warn('Downloading ONNX Runtime’s CUDA provider');
  const installer = createRequire(import.meta.url).resolve('onnxruntime-node/script/install.js');
  await promisify(execFile)(process.execPath, [installer], {
    env: { ...process.env, ONNXRUNTIME_NODE_INSTALL: 'true' },
  }).catch((cause: unknown) => {
    throw new Error('The CUDA provider could not be downloaded from nuget.org', { cause });
  });
  await doctor(options);
}

export function addSetupCommands(program: Command): void {
  program
    .command('doctor')
    .description('find out which engines and devices work')
    .option('--json', 'print one JSON value')
    .action(doctor);
  program
    .command('setup')
    .description('install TensorFlow, which only training needs')
    .option('--cuda', 'install ONNX Runtime’s CUDA provider instead, to predict on an NVIDIA GPU')
    .action(async (options: JsonOption & { cuda?: boolean }) => {
      if (options.cuda) return setUpCudaProvider(options);
      await setUpTensorFlow(warn);
      console.log('TensorFlow works');
    });
}
