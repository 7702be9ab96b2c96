import type { Frame } from '../frame';
import { nextClick } from '../marks';
import { intersectionOverUnion, wholeBox } from '../raster';
import type { Mask } from '../raster';
import { MaskEditor } from './editor';
import { correct } from './smart-mark';
import type { Infer } from './smart-mark';

export const MOST_CLICKS = 20;

/** The IoU before the first click and after each, until it reaches `goal`. */
export async function simulateClicks(
  frame: Frame,
  start: Mask,
  truth: Mask,
  goal: number,
  infer: Infer,
): Promise<number[]> {
  const editor = new MaskEditor(start, undefined);
  const scores = [intersectionOverUnion(start, truth)];
  while (scores.length <= MOST_CLICKS && scores[scores.length - 1] < goal) {
    const click = nextClick(editor.mask, truth);
    if (!click) break;
    editor.paint(await correct(frame, editor, click, wholeBox(truth), infer), Number(click.adds));
    editor.marks = [...editor.marks, click];
    editor.commit();
    scores.push(intersectionOverUnion(editor.mask, truth));
  }
  return scores;
}

export function clicksToReach(scores: number[], goal: number): number {
  const clicks = scores.findIndex((score) => score >= goal);
  return clicks < 0 ? MOST_CLICKS : clicks;
}
