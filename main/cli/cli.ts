import { Command } from 'commander';
import packageJson from '../../package.json';
import { messageOf } from '../errors';
import { addAppCommands } from './app-commands';
import { addDatasetCommands } from './dataset-commands';
import { addInferenceCommands } from './inference-commands';
import { addModelCommands } from './model-commands';
import { warn } from './output';
import { addTrainingCommands } from './training-commands';

const program = new Command('bianet')
  .description(packageJson.description)
  .version(packageJson.version)
  .enablePositionalOptions();
for (const addCommands of [
  addAppCommands,
  addDatasetCommands,
  addInferenceCommands,
  addTrainingCommands,
  addModelCommands,
])
  addCommands(program);

try {
  await program.parseAsync();
} catch (error) {
  warn(process.env.BIANET_DEBUG ? String((error as Error).stack) : `bianet: ${messageOf(error)}`);
  process.exitCode = 1;
}
