import { mapValues } from '../ops';
import type { Runner, Values } from '../ops';

/** How long a frame waits for others before it goes in a batch that is part empty. */
const PATIENCE_MILLISECONDS = 100;

/** Gathers single frames for a runner that takes `size` of them end to end. GPUs recompile for each new size. */
export function batching<Input extends string, Output extends string>(
  runner: Runner<Input, Output>,
  size: number,
): Runner<Input, Output> {
  let open: { frames: Values<Input>[]; close(): void; results: Promise<Values<Output>> } | undefined;
  const start = (): NonNullable<typeof open> => {
    const frames: Values<Input>[] = [];
    let close!: () => void;
    const closed = new Promise<void>((resolve) => {
      const timer = setTimeout(() => close(), PATIENCE_MILLISECONDS);
      close = () => {
        clearTimeout(timer);
        open = undefined;
        resolve();
      };
    });
    const join = ({ length }: Float32Array, name: Input): Float32Array => {
      const joined = new Float32Array(size * length);
      frames.forEach((frame, slot) => joined.set(frame[name], slot * length));
      return joined;
    };
    return { frames, close, results: closed.then(() => runner.run(mapValues(frames[0], join))) };
  };
  return {
    async run(inputs) {
      const { frames, close, results } = (open ??= start());
      const slot = frames.push(inputs) - 1;
      if (frames.length === size) close();
      return mapValues(await results, (all) => all.slice((slot * all.length) / size, ((slot + 1) * all.length) / size));
    },
    dispose: () => runner.dispose(),
  };
}
