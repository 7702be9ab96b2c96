import { Option } from 'commander';
import type { Command } from 'commander';
import { audit } from '../dataset/audit';
import { maskPathsOf, sourceOf } from '../dataset/dataset';
import { evaluateFolder, evaluationsToCsv, evaluationsToTable } from '../evaluation/evaluation';
import { exportDataset } from '../export/export';
import { EXPORT_FORMATS } from '../export/options';
import type { ExportOptions } from '../export/options';
import { writeDurably } from '../files';
import { openFrames } from '../workspace/labels';
import type { Labelling } from '../workspace/labels';
import { folderCommand, numberBetween, parseSeed } from './options';
import type { FolderOptions } from './options';
import { interruption, printResult, progressBar, warn, warnOf } from './output';

export function openFolder(folder: string, { workspace, polarity }: FolderOptions): Promise<Labelling> {
  return openFrames(folder, { workspace, depth: polarity && { polarity } });
}

async function scan(folder: string, options: FolderOptions): Promise<void> {
  const { dataset, workspace } = await openFolder(folder, options);
  const checked = await audit(dataset, dataset.frames, progressBar('Checking'));
  const usable = (path?: string): string | null => (path && !checked.unusable.has(path) ? path : null);
  const frames = dataset.frames
    .map((frame) => ({
      id: frame.id,
      rgb: usable(sourceOf(dataset, frame).colour),
      depth: usable(sourceOf(dataset, frame).depth),
      mask: usable(maskPathsOf(dataset, frame)[0]),
    }))
    .filter(({ rgb }) => rgb);
  const problems = [...dataset.problems, ...workspace.problems, ...checked.problems];
  const lines = [
    `${frames.length} frames, ${frames.filter(({ depth }) => depth).length} with depth, ${frames.filter(({ mask }) => mask).length} with masks`,
    ...Object.entries(dataset.readings).map(
      ([kind, { polarity, metresPerUnit }]) =>
        `${kind} depth: ${polarity.replaceAll('-', ' ')}${metresPerUnit ? `, ${1 / metresPerUnit} to the metre` : ''}`,
    ),
    ...problems.map(({ path, message }) => `${path}: ${message}`),
  ];
  printResult(options, { frames, problems, depth: dataset.readings }, lines.join('\n'));
}

async function exportFolder(folder: string, options: FolderOptions & ExportOptions): Promise<void> {
  const labelling = await openFolder(folder, options);
  const result = await exportDataset(labelling, options, { ...progressBar('Exporting'), signal: interruption() });
  warnOf([...labelling.dataset.problems, ...result.problems]);
  result.notes.forEach((note) => warn(note));
  printResult(options, result, `Exported ${result.count} frames to ${result.out}`);
}

async function evaluate(options: FolderOptions & { pred: string[]; gt: string; csv?: string }): Promise<void> {
  const evaluations = [];
  for (const folder of options.pred) evaluations.push(await evaluateFolder(folder, options.gt, progressBar('Scoring')));
  for (const { name, missing, problems } of evaluations) {
    warnOf(problems);
    if (missing.length)
      warn(
        `${name} has no usable prediction for ${missing.length} masks, which are not scored: ${missing.slice(0, 20).join(', ')}${missing.length > 20 ? ', …' : ''}`,
      );
  }
  if (options.csv) await writeDurably(options.csv, evaluationsToCsv(evaluations));
  const results = evaluations.map(({ scores, frames, ...rest }) => ({
    count: frames.length,
    ...scores,
    ...rest,
    frames: frames.map(({ id, scores }) => ({ id, ...scores })),
  }));
  printResult(options, results.length === 1 ? results[0] : results, evaluationsToTable(evaluations));
}

export function addDatasetCommands(program: Command): void {
  folderCommand(program, 'scan', 'list a folder’s frames and problems').action(scan);
  folderCommand(program, 'export', 'write the accepted masks, and the folder’s own where not replaced')
    .requiredOption('--out <dir>', 'where to write')
    .addOption(new Option('--format <format>', 'the layout').choices(EXPORT_FORMATS).default('sod'))
    .option(
      '--validation <share>',
      'split off this share of the frames, scene by scene',
      numberBetween(0, 0.9, false),
      0,
    )
    .option('--seed <n>', 'for the split', parseSeed, 0)
    .option('--original-depth', 'also copy the depth files as they are')
    .action(exportFolder);
  program
    .command('eval')
    .description('score saliency maps against masks')
    .requiredOption('--pred <dir...>', 'one or more folders of predictions')
    .requiredOption('--gt <dir>', 'the masks')
    .option('--csv <file>', 'also write every frame’s scores')
    .option('--json', 'print one JSON value')
    .action(evaluate);
}
