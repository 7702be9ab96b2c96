import { availableParallelism, cpus } from 'node:os';
import { accuracy, clicks, tuning } from './accuracy';
import { annotator } from './annotator';
import { app, large, many } from './app';
import { evaluate, folders, predict } from './command-line';
import { memory } from './memory';

const BENCHMARKS: Record<string, () => unknown> = {
  predict,
  eval: evaluate,
  folders,
  app,
  large,
  many,
  accuracy,
  clicks,
  tuning,
  annotator,
  memory,
};

const wanted = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BENCHMARKS);
console.log(`${cpus()[0].model}, ${availableParallelism()} cores, Node ${process.version}`);
for (const name of wanted) {
  if (!BENCHMARKS[name]) throw new Error(`The benchmarks are: ${Object.keys(BENCHMARKS).join(', ')}`);
  await BENCHMARKS[name]();
}
