import { LRUCache } from 'lru-cache';
import { clicksToReach, simulateClicks } from '../../core/editing/simulation';
import type { Hints } from '../../core/editing/smart-mark';
import { nearnessOf } from '../../core/frame';
import type { Frame } from '../../core/frame';
import { emptyMask, square, threshold } from '../../core/raster';
import type { Box, Field, Saliency } from '../../core/raster';
import { assess } from '../../core/risk';
import type { Assessment } from '../../core/risk';
import type { Encoded, Heads, Predictor } from '../../models/predictor';
import { encodePng, withPngComment } from '../codecs/encode';
import { loadFrame, loadMask } from '../dataset/load';
import type { FrameSource, LoadedFrame } from '../dataset/load';
import type { Problem } from '../errors';
import { stampOf, writeWhole } from '../files';
import { DEFAULT_MODEL } from '../paths';
import { openEngine, trialMap } from './open-engine';
import type { Engine, OpenEngine } from './open-engine';

export interface FrameJob {
  engine: Engine;
  source: FrameSource;
}

const predictors = new LRUCache<string, Promise<OpenEngine>>({ max: 3 });
const frames = new LRUCache<string, Promise<LoadedFrame>>({ max: 3 });
const encodings = new LRUCache<string, Promise<Encoded>>({ max: 12 });

/** Requests that overlap share one computation. A failure is not remembered. */
function remembered<Value>(
  cache: LRUCache<string, Promise<Value>>,
  key: string,
  make: () => Promise<Value>,
): Promise<Value> {
  const value = cache.get(key) ?? make();
  cache.set(key, value);
  value.catch(() => cache.delete(key));
  return value;
}

async function open(engine: Engine): Promise<OpenEngine> {
  return remembered(predictors, JSON.stringify([engine, await stampOf(engine.model)]), () => openEngine(engine));
}

/** The paper's networks take no hints, so the shipped model answers clicks for them. */
async function hintEngine(engine: Engine): Promise<Engine> {
  return (await open(engine)).takesHints ? engine : { ...engine, model: DEFAULT_MODEL };
}

async function frameKey(source: FrameSource): Promise<string> {
  return JSON.stringify([
    source,
    await stampOf(source.colour, ...(source.depth ? [source.depth] : [])).catch(() => ''),
  ]);
}

async function cachedFrame(source: FrameSource): Promise<LoadedFrame> {
  return remembered(frames, await frameKey(source), () => loadFrame(source));
}

async function cachedEncoding({ engine, source }: FrameJob, view?: Box): Promise<Encoded> {
  const { predictor } = await open(engine);
  const key = JSON.stringify([engine.model, await frameKey(source), view]);
  return remembered(encodings, key, async () => predictor.encode(await cachedFrame(source), view));
}

async function headsOf(job: FrameJob, view?: Box, hints?: Hints): Promise<Heads> {
  return (await open(job.engine)).predictor.decode(await cachedEncoding(job, view), hints);
}

function assessFrame(heads: Heads, { depth }: Frame): Assessment {
  return assess(heads, depth && nearnessOf(depth, square(80)));
}

/** For frames that are seen once, and so are not cached. */
async function predictOnce({
  engine,
  source,
}: FrameJob): Promise<{ frame: LoadedFrame; heads: Heads; predictor: Predictor }> {
  const [frame, { predictor }] = await Promise.all([loadFrame(source), open(engine)]);
  return { frame, predictor, heads: await predictor.decode(await predictor.encode(frame)) };
}

/** What the inference process does for its parent. */
export const inferenceMethods = {
  async warmUp({ engine }: { engine: Engine }): Promise<void> {
    await open(engine);
  },

  /** With `keep`, the frame's features stay ready for clicks. */
  async predict(job: FrameJob & { keep: boolean }): Promise<Assessment & { saliency: Saliency }> {
    const { frame, heads, predictor } = job.keep
      ? { heads: await headsOf(job), frame: await cachedFrame(job.source), ...(await open(job.engine)) }
      : await predictOnce(job);
    return { saliency: predictor.saliency(heads, frame), ...assessFrame(heads, frame) };
  },

  async predictToFile(job: FrameJob & { out: string; label: string }): Promise<{ problem?: Problem }> {
    const { frame, heads, predictor } = await predictOnce(job);
    await writeWhole(job.out, withPngComment(await encodePng(predictor.saliency(heads, frame)), job.label));
    return { problem: frame.problem };
  },

  async assess(job: FrameJob): Promise<Assessment> {
    const { frame, heads } = await predictOnce(job);
    return assessFrame(heads, frame);
  },

  explain: (job: FrameJob): Promise<Heads> => headsOf(job),

  /** Gets the features of a view ready for clicks. Without a `view`, here and below, it is the whole frame. */
  async prepare(job: FrameJob & { view?: Box }): Promise<void> {
    await cachedEncoding({ ...job, engine: await hintEngine(job.engine) }, job.view);
  },

  async refine(job: FrameJob & { view?: Box; hints?: Hints }): Promise<Field> {
    return (await headsOf({ ...job, engine: await hintEngine(job.engine) }, job.view, job.hints)).s1;
  },

  async simulate(
    job: FrameJob & { truth: string[]; fromEmpty: boolean },
  ): Promise<{ scores: number[]; noc85: number; noc90: number }> {
    const frame = await cachedFrame(job.source);
    const truth = await loadMask(job.truth, frame.colour);
    const start = job.fromEmpty
      ? emptyMask(truth)
      : threshold((await inferenceMethods.predict({ ...job, keep: true })).saliency);
    const scores = await simulateClicks(frame, start, truth, 0.9, (view, hints) =>
      inferenceMethods.refine({ ...job, view: view.width * view.height < truth.data.length ? view : undefined, hints }),
    );
    return { scores, noc85: clicksToReach(scores, 0.85), noc90: clicksToReach(scores, 0.9) };
  },

  /** Writes the engine's model. */
  importCheckpoint: async ({ engine, file }: { engine: Engine; file: string }): Promise<string> =>
    (await import('./import-checkpoint')).convertCheckpoint(file, engine.model),

  /** Runs a rendered scene, to see whether a device works and how fast. */
  async probe({
    engine,
    runs,
  }: {
    engine: Engine;
    runs: number;
  }): Promise<{ milliseconds: number; saliency: Saliency; onGpu: boolean }> {
    const { predictor } = await open(engine);
    let [saliency, milliseconds] = [undefined as Saliency | undefined, Infinity];
    for (let run = 0; run < runs; run++) {
      const start = performance.now();
      saliency = await trialMap(predictor);
      milliseconds = Math.min(milliseconds, performance.now() - start);
    }
    const onGpu =
      engine.device === 'tensorflow'
        ? (await import('../../models/tensorflow/native')).usesGpu
        : engine.device !== 'cpu';
    return { milliseconds, onGpu, saliency: saliency! };
  },
};
export type InferenceMethods = typeof inferenceMethods;
