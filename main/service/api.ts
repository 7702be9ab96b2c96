import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join, parse, resolve, sep } from 'node:path';
import * as z from 'zod';
import { HINT_SIDE } from '../../core/editing/smart-mark';
import { sameSize } from '../../core/raster';
import { STATES, originSchema } from '../../core/review';
import { naturalOrder, sourceOf } from '../dataset/dataset';
import type { FrameFiles } from '../dataset/dataset';
import { depthOverrideSchema } from '../dataset/depth-reading';
import { loadMask, loadShape } from '../dataset/load';
import { layoutSchema } from '../dataset/roles';
import { writeSample } from '../dataset/sample';
import { evaluationsToCsv } from '../evaluation/evaluation';
import type { Evaluation } from '../evaluation/evaluation';
import { renderReport } from '../evaluation/report';
import { exportDataset } from '../export/export';
import { exportOptionsSchema } from '../export/options';
import { MODEL_EXTENSION, importCheckpoint, importedModelsFolder } from '../inference/catalogue';
import { changeSettings, readSettings } from '../settings';
import { rememberWorkspace } from '../workspace/location';
import { acceptAsShown, frameData, predictAll, predictionOf } from './frames';
import { evaluateSource, sourceSchema, truthMaskOf } from './inspection';
import type { Project } from './project';
import { hasShell, pickNatively } from './shell';
import type { Studio } from './studio';
import { thumbnailOf } from './thumbnails';
import { fineTune, noteAccepted } from './tuning';

const MOST_RECENT = 8;

export interface Procedure<Input, Output> {
  (studio: Studio, input: Input): Promise<Output>;
}

type InputOf<Shape extends z.ZodRawShape> = keyof Shape extends never ? object : z.input<z.ZodObject<Shape>>;

function ofApp<Shape extends z.ZodRawShape, Output>(
  shape: Shape,
  run: (input: z.output<z.ZodObject<Shape>>, studio: Studio) => Promise<Output>,
): Procedure<InputOf<Shape>, Output> {
  const schema = z.object(shape);
  return (studio, input) => run(schema.parse(input), studio);
}

function ofProject<Shape extends z.ZodRawShape, Output>(
  shape: Shape,
  run: (project: Project, input: z.output<z.ZodObject<Shape>>) => Promise<Output>,
): Procedure<InputOf<Shape> & { folder: string }, Output> {
  const schema = z.object(shape);
  return async (studio, input) => run(await studio.project(z.string().parse(input.folder)), schema.parse(input));
}

function ofFrame<Shape extends z.ZodRawShape, Output>(
  shape: Shape,
  run: (project: Project, frame: FrameFiles, input: z.output<z.ZodObject<Shape>>) => Promise<Output>,
): Procedure<InputOf<Shape> & { folder: string; key: string }, Output> {
  return (studio, input) =>
    ofProject(shape, (project, parsed) => run(project, project.frame(z.string().parse(input.key)), parsed))(
      studio,
      input,
    );
}

const bytes = z
  .object({
    width: z.int().positive(),
    height: z.int().positive(),
    data: z.custom<Uint8Array>((data) => data instanceof Uint8Array),
  })
  .refine(({ width, height, data }) => data.length === width * height);
const box = z.object({ x: z.int().min(0), y: z.int().min(0), width: z.int().positive(), height: z.int().positive() });
const hints = z.object({
  mask: bytes.refine(({ width, height }) => width === HINT_SIDE && height === HINT_SIDE),
  marks: z.array(z.object({ adds: z.boolean(), points: z.array(z.object({ x: z.number(), y: z.number() })) })),
});
const compared = z.array(z.object({ source: sourceSchema, evaluation: z.custom<Evaluation>() })).min(1);

/** Everything that a window can ask of the service. The renderer's client takes its types from here. */
export const api = {
  welcome: ofApp({}, async (_, { options }) => ({
    folder: options.folder,
    hasShell,
    separator: sep,
    recent: (await readSettings()).recent.filter((folder) => existsSync(folder)),
  })),
  sample: ofApp({}, () => writeSample()),
  pickNatively: ofApp({ pick: z.enum(['folder', 'checkpoint']), title: z.string() }, pickNatively),
  browse: ofApp({ path: z.string().optional() }, async ({ path }) => {
    const folder = resolve(path?.replace(/^~(?=$|\/)/, homedir()) || homedir());
    const entries = (await readdir(folder, { withFileTypes: true }))
      .filter(({ name }) => !name.startsWith('.'))
      .sort((a, b) => naturalOrder(a.name, b.name));
    const listed = entries.filter(
      (entry) => entry.isDirectory() || entry.isSymbolicLink() || /\.pth?$/i.test(entry.name),
    );
    return {
      folder,
      parent: dirname(folder),
      entries: listed
        .slice(0, 2000)
        .map(({ name }) => ({ name, path: join(folder, name), isCheckpoint: /\.pth?$/i.test(name) })),
    };
  }),
  importModel: ofApp({ file: z.string() }, async ({ file }) => {
    const pathOf = (name: string): string => join(importedModelsFolder(), name + MODEL_EXTENSION);
    let name = parse(file).name;
    for (let copy = 2; name === 'default' || existsSync(pathOf(name)); copy++) name = `${parse(file).name}-${copy}`;
    await importCheckpoint(file, pathOf(name));
    return name;
  }),

  open: ofProject({}, async (project) => {
    const { root, frames } = project.dataset;
    // A list of recent folders is not worth failing for.
    if (frames.length)
      await changeSettings(({ recent }) => ({
        recent: [root, ...recent.filter((folder) => folder !== root)].slice(0, MOST_RECENT),
      })).catch(() => {});
    return project.view();
  }),
  configure: ofProject(
    {
      layout: layoutSchema.optional(),
      depth: depthOverrideSchema.optional(),
      model: z.string().optional(),
      learnAsYouGo: z.boolean().optional(),
      lastFrame: z.string().optional(),
    },
    (project, change) => project.configure(change),
  ),
  relocate: ofProject({ to: z.string() }, async (project, { to }) => {
    const workspace = await project.workspace.copyTo(
      join(resolve(to), `${parse(project.dataset.root).base}-workspace`),
    );
    await rememberWorkspace(project.dataset.root, workspace.folder);
    await project.moveTo(workspace);
  }),
  cancel: ofProject({ job: z.enum(['predict', 'export', 'evaluate', 'tune', 'accept']) }, (project, { job }) =>
    project.jobs.cancel(job),
  ),
  predictAll: ofProject({}, (project) => project.jobs.run('predict', (progress) => predictAll(project, progress))),
  acceptAsShown: ofProject(
    { frames: z.array(z.object({ key: z.string(), revision: z.int() })), writer: z.string() },
    async (project, { frames, writer }) => {
      const skipped = await project.jobs.run('accept', (progress) => acceptAsShown(project, frames, writer, progress));
      noteAccepted(project, skipped ? frames.length - skipped.length : 0);
      return skipped;
    },
  ),
  export: ofProject(exportOptionsSchema.shape, (project, options) =>
    project.jobs.run('export', async (progress) => {
      await project.workspace.refreshAll();
      return exportDataset(project, options, progress);
    }),
  ),
  evaluate: ofProject({ source: sourceSchema }, (project, { source }) =>
    project.jobs.run('evaluate', (progress) => evaluateSource(project, source, progress)),
  ),
  scoresCsv: ofProject({ compared }, async (_, input) =>
    evaluationsToCsv(input.compared.map(({ evaluation }) => evaluation)),
  ),
  report: ofProject({ compared }, (project, input) => {
    const evaluations = input.compared.map(({ evaluation }) => evaluation);
    const byId = new Map(project.dataset.frames.map((frame) => [frame.id, frame]));
    const picture = (evaluation: Evaluation, id: string): Promise<Buffer> =>
      thumbnailOf(project, project.frame(byId.get(id)?.key ?? ''), {
        side: 400,
        show: input.compared[evaluations.indexOf(evaluation)].source,
      });
    return renderReport(`Saliency on ${parse(project.dataset.root).base}`, evaluations, picture);
  }),
  fineTune: ofProject({}, (project) => fineTune(project)),

  frame: ofFrame({}, frameData),
  truth: ofFrame({}, truthMaskOf),
  acceptedVersion: ofFrame({ revision: z.int() }, async ({ dataset, workspace }, frame, { revision }) =>
    loadMask([workspace.acceptedMaskOf(frame, revision)], await loadShape(sourceOf(dataset, frame).colour)),
  ),
  predict: ofFrame(
    { urgency: z.enum(['now', 'soon']), useDepth: z.boolean().default(true) },
    (project, frame, { urgency, useDepth }) =>
      useDepth
        ? predictionOf(project, frame, urgency)
        : project.scheduler.now((inference) =>
            inference.run('predict', project.model.path, {
              source: sourceOf(project.dataset, frame, false),
              keep: true,
            }),
          ),
  ),
  prepareClicks: ofFrame({ view: box.optional() }, async ({ scheduler, model, dataset }, frame, { view }) => {
    await scheduler.now((inference) =>
      inference.run('prepare', model.path, { source: sourceOf(dataset, frame), view }),
    );
  }),
  refine: ofFrame({ view: box.optional(), hints: hints.optional() }, ({ scheduler, model, dataset }, frame, job) =>
    scheduler.now(
      (inference) => inference.run('refine', model.path, { source: sourceOf(dataset, frame), ...job }),
      true,
    ),
  ),
  explain: ofFrame({}, ({ scheduler, model, dataset }, frame) =>
    scheduler.now((inference) => inference.run('explain', model.path, { source: sourceOf(dataset, frame) })),
  ),
  save: ofFrame(
    {
      base: z.int(),
      writer: z.string().min(1),
      state: z.enum(STATES).optional(),
      work: z.object({ mask: bytes, origin: originSchema }).optional(),
      tags: z.array(z.string().max(100)).max(100).optional(),
      seconds: z.number().optional(),
    },
    async (project, frame, change) => {
      const shape = await loadShape(sourceOf(project.dataset, frame).colour).catch(() => undefined);
      if (change.work && shape && !sameSize(change.work.mask, shape))
        throw new Error('The mask does not have the size of its image');
      const result = await project.workspace.save(frame, change);
      project.announce(frame);
      if (!result.conflict && change.state === 'accepted') noteAccepted(project, 1);
      return result;
    },
  ),
};
export type Api = typeof api;
