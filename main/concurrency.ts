export interface Progress {
  signal?: AbortSignal;
  onProgress?(done: number, total: number): void;
}

/** Runs `work` on every item, a few at a time, in order. After a failure or a cancel it waits for those under way. */
export async function forEachItem<Item>(
  items: readonly Item[],
  lanes: number,
  work: (item: Item, lane: number) => Promise<void>,
  { signal, onProgress }: Progress = {},
): Promise<void> {
  let [next, done] = [0, 0];
  const runLane = async (lane: number): Promise<void> => {
    try {
      while (next < items.length) {
        signal?.throwIfAborted();
        await work(items[next++], lane);
        onProgress?.(++done, items.length);
      }
    } finally {
      next = items.length;
    }
  };
  const outcomes = await Promise.allSettled(Array.from({ length: lanes }, (_, lane) => runLane(lane)));
  for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
}
