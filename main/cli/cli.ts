import { Command } from 'commander';
import packageJson from '../../package.json';
import { messageOf } from '../errors';
import { addAppCommands } from './app-commands';
import { addDatasetCommands } from './dataset-commands';
import { addInferenceCommands } from './inference-commands';
import { addModelCommands } from './model-commands';
import { warn } from './output';
import { addSetupCommands } from './setup-commands';
import { addTrainingCommands } from './training-commands';

// npm runs its scripts in the package's folder, but the user's paths start from where they stand.
if (process.env.npm_lifecycle_script?.includes('dist/bianet.js') && process.env.INIT_CWD)
  process.chdir(process.env.INIT_CWD);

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
  addSetupCommands,
])
  addCommands(program);

try {
  await program.parseAsync();
} catch (error) {
  warn(process.env.BIANET_DEBUG ? String((error as Error).stack) : `bianet: ${messageOf(error)}`);
  process.exitCode = 1;
}
