import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { clicksToReach, simulateClicks } from '../core/editing/simulation';
import { Random } from '../core/random';
import { threshold } from '../core/raster';
import { loadMask } from '../main/dataset/load';
import { withService } from './running-app';
import type { Service } from './running-app';
import { POTHOLES, scratch } from './support';

const GOALS = [0.85, 0.9];
const PARTS = ['train', 'test'];

/**
 * Labels every frame through the service, in a seeded order. Each is accepted as the clicks left it, or finished
 * exactly where they fell short. The annotator waits for a run of fine-tuning to end, as a slower one need not.
 */
async function annotate({ call }: Service, truths: string, learnAsYouGo: boolean): Promise<number[][]> {
  await call('configure', { learnAsYouGo });
  const curves: number[][] = [];
  for (const { key, id } of new Random(1).shuffled((await call('open')).frames)) {
    const frame = await call('frame', { key });
    const truth = await loadMask([join(truths, `${id}.png`)], frame.colour);
    const mask = threshold((await call('predict', { key, urgency: 'now' })).saliency);
    const scores = await simulateClicks(frame, mask, truth, GOALS[1], (view, hints) =>
      call('refine', { key, view, hints }),
    );
    curves.push(scores);
    const work = { mask: Math.max(...scores) >= GOALS[1] ? mask : truth, origin: 'edited' };
    await call('save', { key, base: 0, writer: 'annotator', state: 'accepted', work });
    do await delay(100);
    while ((await call('open')).jobs.some(({ name }) => name === 'tune' || name === 'predict'));
  }
  return curves;
}

export async function annotator(): Promise<void> {
  for (const learnAsYouGo of [false, true]) {
    const [folder, truths] = [scratch(), scratch()];
    for (const part of PARTS) {
      cpSync(join(POTHOLES, part), folder, { recursive: true, filter: (path) => !path.endsWith('label') });
      cpSync(join(POTHOLES, part, 'label'), truths, { recursive: true });
    }
    const curves = await withService(folder, (service) => annotate(service, truths, learnAsYouGo));
    const totals = GOALS.map((goal) => {
      const sum = (some: number[][]): number => some.reduce((total, curve) => total + clicksToReach(curve, goal), 0);
      return `${sum(curves)} clicks to IoU ${goal} (${sum(curves.slice(curves.length / 2))} in the second half)`;
    });
    console.log(`${curves.length} frames ${learnAsYouGo ? 'with' : 'without'} learn-as-you-go: ${totals.join(', ')}`);
  }
}
