import { call } from '../service/client';
import { OpenFrame } from './open-frame';

const MOST_BYTES = 250e6;
const MOST_FRAMES = 12;

/** The frames last seen and about to be seen, with their undo histories. */
export class FrameCache {
  private readonly entries = new Map<string, { loading: Promise<OpenFrame>; frame?: OpenFrame }>();

  /** Frames that `inUse` names are never dropped. */
  constructor(private readonly inUse: () => (OpenFrame | undefined)[]) {}

  peek(key: string): OpenFrame | undefined {
    return this.entries.get(key)?.frame;
  }

  load(folder: string, key: string, id: string): Promise<OpenFrame> {
    const entry = this.entries.get(key) ?? {
      loading: call('frame', { folder, key }).then((data) => new OpenFrame(folder, key, id, data)),
    };
    this.entries.delete(key);
    this.entries.set(key, entry);
    entry.loading.then(
      (frame) => {
        entry.frame = frame;
        this.trim();
      },
      () => this.entries.delete(key),
    );
    return entry.loading;
  }

  drop(test: (frame: OpenFrame | undefined) => boolean): void {
    for (const [key, { frame }] of this.entries) if (test(frame)) this.entries.delete(key);
  }

  private trim(): void {
    let [bytes, count] = [0, 0];
    for (const [key, { frame }] of [...this.entries].reverse()) {
      bytes += frame?.bytes ?? 0;
      if (++count > 2 && frame && (bytes > MOST_BYTES || count > MOST_FRAMES) && !this.inUse().includes(frame))
        this.entries.delete(key);
    }
  }
}
