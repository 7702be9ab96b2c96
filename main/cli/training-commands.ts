import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { Option } from 'commander';
import type { Command } from 'commander';
import { BACKBONE_NAMES } from '../../models/networks/backbones';
import { paperArchitectureSchema } from '../../models/networks/paper';
import { resolveModel } from '../inference/catalogue';
import { inTrainingProcess, trainingFrames } from '../training/launch';
import type { Listener } from '../training/launch';
import type { RecipeRequest, RunRequest } from '../training/protocol';
import { setUpTensorFlow } from '../training/tensorflow-setup';
import { openFolder } from './dataset-commands';
import { folderCommand, numberBetween, parseSeed } from './options';
import type { FolderOptions } from './options';
import { interruption, printResult, progressBar, warn, warnOf } from './output';

interface TrainOptions extends FolderOptions, RunRequest {
  from: string;
  arch?: string;
  backbone?: string;
  batch?: number;
}

async function listen(): Promise<Listener> {
  await setUpTensorFlow(warn);
  const bar = progressBar('Training');
  let smoothed: number | undefined;
  return {
    signal: interruption(),
    onEvent({ step, steps, loss }) {
      if (loss === undefined) return;
      smoothed = 0.97 * (smoothed ?? loss) + 0.03 * loss;
      bar.onProgress(step, steps, `(loss ${smoothed.toFixed(3)})`);
    },
  };
}

function explainStop({ out }: RunRequest, error: unknown): never {
  const resumable = (error as Error).message === 'Cancelled' && existsSync(`${out}.checkpoint`);
  throw resumable ? new Error('Interrupted. The same command with --resume goes on from here') : error;
}

async function train(folder: string, options: TrainOptions): Promise<void> {
  const labelling = await openFolder(folder, options);
  const start = options.arch
    ? { architecture: paperArchitectureSchema.parse({ ...options, name: options.arch }), backbone: options.backbone }
    : { model: await resolveModel(options.from, labelling.workspace.folder) };
  const { problems, ...frames } = await trainingFrames(labelling, options.seed, start.model);
  warnOf(problems);
  const request = { ...options, ...frames, start, out: resolve(options.out) };
  const result = await inTrainingProcess('onFrames', request, await listen()).catch((error: unknown) =>
    explainStop(request, error),
  );
  const scores = result.frames.length
    ? ` IoU on ${result.frames.length} held-out frames went from ${result.before.toFixed(3)} to ${result.after.toFixed(3)}.`
    : '';
  printResult(
    options,
    { out: request.out, trained: frames.training.length, ...result },
    `Trained on ${frames.training.length} frames and wrote ${request.out}.${scores}`,
  );
}

async function recipe(request: RecipeRequest): Promise<void> {
  await inTrainingProcess('recipe', request, await listen()).catch((error: unknown) => explainStop(request, error));
  console.log(`Wrote ${request.out}`);
}

function withRunOptions(command: Command): Command {
  return command
    .requiredOption('--out <file>', 'the model to write')
    .option('--resume', 'go on from the checkpoint beside --out', false)
    .option('--steps <n>', 'how long to train', numberBetween(1, 1e8))
    .option('--seed <n>', 'for the order of frames and their changes', parseSeed, 1)
    .option('--backbone <name or file>', 'pretrained weights: a Hugging Face name, or a .safetensors or .pth file');
}

export function addTrainingCommands(program: Command): void {
  withRunOptions(folderCommand(program, 'train', 'fine-tune a model on a folder’s accepted and imported masks'))
    .addOption(new Option('--from <model>', 'the model to start from').default('default').conflicts('arch'))
    .addOption(
      new Option('--arch <name>', 'train one of the paper’s networks from ImageNet weights').choices(BACKBONE_NAMES),
    )
    .option('--batch <n>', 'frames in a step of the paper’s networks (default: 8)', numberBetween(1, 1024))
    .option('--mbam-levels <n>', 'with --arch: how many levels are multi-scale (default: 3)', numberBetween(0, 5))
    .option('--no-depth', 'with --arch: leave out the depth stream')
    .option('--no-foreground-first', 'with --arch: leave out that attention')
    .option('--no-background-first', 'with --arch: leave out that attention')
    .action(train);
  withRunOptions(program.command('recipe').description('train the default model from DINOv2-small and the public sets'))
    .requiredOption('--photos <dir>', 'DUTS-TR')
    .requiredOption('--pairs <dir>', 'NLPR, with its folders RGB and transToPNG')
    .requiredOption('--pair-names <file>', 'which of its frames are for training')
    .option('--pair-labels <dir>', 'an earlier model’s maps of those frames; the confident ones are trained on')
    .addOption(new Option('--from <file>', 'go on from this model').conflicts('backbone'))
    .action(recipe);
}
