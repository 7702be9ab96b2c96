import type { Command } from 'commander';
import { writeDurably } from '../files';
import { importCheckpoint, resolveModel } from '../inference/catalogue';
import { printResult } from './output';
import type { JsonOption } from './output';

async function info(name: string, options: JsonOption): Promise<void> {
  const { parameterCount, preprocessingOf, readModel } = await import('../../models/model');
  const path = await resolveModel(name);
  const { architecture, origin, licence, ranges, weights } = await readModel(path);
  const { name: architectureName, ...variant } = architecture;
  const facts = {
    path,
    architecture: architectureName,
    ...variant,
    parameters: parameterCount(weights),
    int8: architectureName === 'studio' || ranges !== undefined,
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

export function addModelCommands(program: Command): void {
  const model = program.command('model').description('import, export or describe a model');
  const command = (usage: string, description: string): Command =>
    model.command(usage).description(description).option('--json', 'print one JSON value');
  command('import <file.pth>', 'convert one of the authors’ checkpoints')
    .requiredOption('--out <file>', 'the model to write')
    .action(async (file: string, options: JsonOption & { out: string }) => {
      const architecture = await importCheckpoint(file, options.out);
      printResult(options, { out: options.out, architecture }, `Wrote BiANet on ${architecture} to ${options.out}`);
    });
  command('export <model>', 'write a model as ONNX')
    .requiredOption('--out <file.onnx>', 'the file to write')
    .action(exportOnnx);
  command('info <model>', 'describe a model').action(info);
}
