import { setTimeout as delay } from 'node:timers/promises';
import pLimit from 'p-limit';
import type { Inference } from '../inference/inference';

/** After a click, the next often follows. */
const QUIET_MILLISECONDS = 150;

/** Shares one inference process. What a user waits for goes straight in; the rest goes one at a time, in the gaps. */
export class Scheduler {
  private readonly inTurn = pLimit(1);
  private waiting = 0;
  private quietFrom = 0;

  constructor(readonly inference: Inference) {}

  async now<Result>(work: (inference: Inference) => Promise<Result>, isClick = false): Promise<Result> {
    this.waiting++;
    try {
      return await work(this.inference);
    } finally {
      this.waiting--;
      if (isClick) this.quietFrom = Date.now() + QUIET_MILLISECONDS;
    }
  }

  later<Result>(work: (inference: Inference) => Promise<Result>): Promise<Result> {
    return this.inTurn(async () => {
      while (this.waiting > 0 || Date.now() < this.quietFrom) await delay(10);
      return work(this.inference);
    });
  }
}
