import { shallowReactive } from 'vue';
import { call, messageOf } from '../service/client';
import type { Input } from '../service/client';
import type { OpenFrame } from './open-frame';

export type Change = Pick<Input<'save'>, 'state' | 'work' | 'tags'>;

const RETRY_MILLISECONDS = 1500;

/** Sends each frame's changes in order, and keeps them until the service has them on disk. */
export class Saver {
  readonly writer = crypto.randomUUID();
  readonly status = shallowReactive<{ pending: number; failure?: string; conflict?: OpenFrame }>({ pending: 0 });
  private readonly queues = new Map<OpenFrame, Change[]>();
  private readonly failures = new Map<OpenFrame, string>();
  private readonly conflicts = new Map<OpenFrame, (keepMine: boolean) => void>();
  private readonly sending = new Set<Promise<void>>();

  constructor(private readonly onDiscarded: (frame: OpenFrame) => void) {}

  unsavedFrames(): OpenFrame[] {
    return [...this.queues.keys()];
  }

  save(frame: OpenFrame, change: Change): void {
    const queue = this.queues.get(frame);
    if (!queue) {
      this.queues.set(frame, [change]);
      const sending = this.send(frame).finally(() => this.sending.delete(sending));
      this.sending.add(sending);
    } else if (queue.length > 1 && queue[queue.length - 1].state !== 'accepted') {
      // The first is on its way, and each acceptance is a version of its own. The others can be merged.
      Object.assign(queue[queue.length - 1], change);
    } else {
      queue.push(change);
    }
    this.publish();
  }

  resolveConflict(keepMine: boolean): void {
    if (this.status.conflict) this.conflicts.get(this.status.conflict)?.(keepMine);
  }

  /** For work that reads the masks from disk. */
  async settled(): Promise<void> {
    if (this.status.failure || this.status.conflict) throw new Error('Some edits are not saved yet');
    await Promise.all(this.sending);
  }

  private async send(frame: OpenFrame): Promise<void> {
    const queue = this.queues.get(frame) ?? [];
    let base = frame.status.review.revision;
    while (queue.length > 0) {
      try {
        const { review, conflict } = await call('save', {
          ...frame.address,
          ...queue[0],
          base,
          writer: this.writer,
          seconds: frame.seconds,
        });
        this.failures.delete(frame);
        base = review.revision;
        if (!conflict) {
          queue.shift();
          frame.status.review = queue.reduce(
            (shown, { state = shown.state, tags = shown.tags }) => ({ ...shown, state, tags }),
            review,
          );
        } else if (!(await this.askUser(frame))) {
          this.queues.delete(frame);
          this.onDiscarded(frame);
          break;
        }
      } catch (error) {
        this.failures.set(frame, messageOf(error));
        this.publish();
        await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
      }
    }
    this.queues.delete(frame);
    this.publish();
  }

  private async askUser(frame: OpenFrame): Promise<boolean> {
    const keepMine = await new Promise<boolean>((resolve) => {
      this.conflicts.set(frame, resolve);
      this.publish();
    });
    this.conflicts.delete(frame);
    this.publish();
    return keepMine;
  }

  private publish(): void {
    Object.assign(this.status, {
      pending: this.queues.size,
      failure: [...this.failures.values()][0],
      conflict: [...this.conflicts.keys()][0],
    });
  }
}
