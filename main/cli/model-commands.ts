import type { Command } from 'commander';
import { writeDurably } from '../files';
import { importCheckpoint, resolveModel } from '../inference/catalogue';
import { DEVICE_NAMES, rememberFastest, tryDevices } from '../inference/devices';
import { printResult } from './output';
import type { JsonOption } from './output';

async function info(name: string, options: JsonOption): Promise<void> {
  const { parameterCount, preprocessingOf, readModel } = await import('../../models/model');
  const path = await resolveModel(name);
  const { architecture, origin, licence, weights } = await readModel(path);
  const { name: architectureName, ...variant } = architecture;
  const facts = {
    path,
    architecture: architectureName,
    ...variant,
    parameters: parameterCount(weights),
    preprocessing: preprocessingOf(architecture),
    origin,
    licence,
  };
  printResult(
    options,
    facts,
    Object.entries(facts)
      .map(([key, value]) => `${key}: ${typeof value === 'object' ? JSON.stringify(value) : value}`)
      .join('\n'),
  );
}

async function exportOnnx(name: string, options: JsonOption & { out: string }): Promise<void> {
  const { encodeOnnx, readModel } = await import('../../models/model');
  await writeDurably(options.out, encodeOnnx(await readModel(await resolveModel(name))));
  printResult(options, { out: options.out }, `Wrote ${options.out}`);
}

const REMEDIES: Record<string, string> = {
  cuda: 'needs an NVIDIA GPU, CUDA and cuDNN, and ONNX Runtime’s CUDA provider: `npm rebuild onnxruntime-node --ignore-scripts=false`',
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

export function addModelCommands(program: Command): void {
  const model = program.command('model').description('import, export or describe a model');
  const command = (parent: Command, usage: string, description: string): Command =>
    parent.command(usage).description(description).option('--json', 'print one JSON value');
  command(model, 'import <file.pth>', 'convert one of the authors’ checkpoints')
    .requiredOption('--out <file>', 'the model to write')
    .action(async (file: string, options: JsonOption & { out: string }) => {
      const architecture = await importCheckpoint(file, options.out);
      printResult(options, { out: options.out, architecture }, `Wrote BiANet on ${architecture} to ${options.out}`);
    });
  command(model, 'export <model>', 'write a model as ONNX')
    .requiredOption('--out <file.onnx>', 'the file to write')
    .action(exportOnnx);
  command(model, 'info <model>', 'describe a model').action(info);
  command(program, 'doctor', 'find out which engines and devices work').action(doctor);
}
