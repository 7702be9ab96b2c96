import { useDebounceFn } from '@vueuse/core';
import { defineStore } from 'pinia';
import { computed, markRaw, ref, shallowRef, watch } from 'vue';
import type { Mask } from '../../core/raster';
import type { Origin, State } from '../../core/review';
import type { FrameSummary } from '../../main/service/types';
import { FrameCache } from '../editing/frame-cache';
import type { OpenFrame } from '../editing/open-frame';
import { Saver } from '../editing/saver';
import type { Change } from '../editing/saver';
import { call, messageOf } from '../service/client';
import { useNotices } from './notices';
import { usePreferences } from './preferences';
import { needsReview, useProject } from './project';

/** A longer pause is a break, not work on the frame. */
const LONGEST_PAUSE_SECONDS = 30;
const PREFETCH_PIXELS = 30e6;

/** The frame on screen, and the one way in which its changes reach the disk. */
export const useEditor = defineStore('editor', () => {
  const [project, preferences, notices] = [useProject(), usePreferences(), useNotices()];
  const shown = shallowRef<OpenFrame>();
  const loadError = ref<string>();
  /** The frame before stays on screen while the next loads, but it takes no more edits. */
  const frame = computed(() =>
    shown.value?.key === project.currentKey && shown.value?.folder === project.folder ? shown.value : undefined,
  );
  const saver = markRaw(new Saver((discarded) => forget((cached) => cached === discarded)));
  const cache = new FrameCache(() => [shown.value, ...saver.unsavedFrames()]);
  let activeAt = 0;

  function countTime(target: OpenFrame): void {
    if (target !== shown.value) return;
    target.seconds += Math.min(LONGEST_PAUSE_SECONDS, (performance.now() - activeAt) / 1000);
    activeAt = performance.now();
  }

  function load({ key, id }: FrameSummary): Promise<OpenFrame> {
    return cache.load(project.folder, key, id);
  }

  async function ensurePrediction(target: OpenFrame, urgency: 'now' | 'soon' = 'now'): Promise<void> {
    if (target.status.prediction) return;
    const awaited = Number(urgency === 'now' && !target.status.origin);
    target.status.busy += awaited;
    try {
      target.offer(await call('predict', { ...target.address, urgency }));
    } finally {
      target.status.busy -= awaited;
    }
  }

  async function prefetch(current: OpenFrame): Promise<void> {
    const ahead = new Set([project.following(1, needsReview), project.following(1)]);
    for (const summary of current.editor.mask.data.length < PREFETCH_PIXELS ? ahead : []) {
      if (!summary || frame.value !== current) continue;
      const next = await load(summary);
      if (preferences.autoMask) await ensurePrediction(next, 'soon');
    }
  }

  async function showCurrent(): Promise<void> {
    const summary = project.summaryOf(project.currentKey);
    loadError.value = undefined;
    notices.dismissHints();
    if (!summary) return void (shown.value = undefined);
    const isCurrent = (): boolean => project.currentKey === summary.key;
    const loaded = await load(summary).catch(
      (error: unknown) => void (isCurrent() && (loadError.value = messageOf(error))),
    );
    if (!isCurrent()) return;
    [shown.value, activeAt] = [loaded, performance.now()];
    if (!loaded) return;
    if (preferences.autoMask) await ensurePrediction(loaded);
    // Neither is needed for the work to go on, and a frame that fails says so when it is opened.
    await call('prepareClicks', loaded.address).catch(() => {});
    if (isCurrent()) await prefetch(loaded).catch(() => {});
  }

  function forget(test: (cached: OpenFrame | undefined) => boolean): void {
    const unsaved = saver.unsavedFrames();
    cache.drop((cached) => !(cached && unsaved.includes(cached) && cached.folder === project.folder) && test(cached));
    if (shown.value && cache.peek(shown.value.key) === shown.value) return;
    shown.value = undefined;
    void showCurrent();
  }

  const rememberPlace = useDebounceFn(
    () => project.view && project.configure({ lastFrame: project.currentKey }).catch(() => {}),
    400,
  );
  watch(
    () => [project.folder, JSON.stringify(project.view?.readings)].join(),
    () => forget(() => true),
    { flush: 'sync' },
  );
  watch(
    () => project.currentKey,
    (_, before) => void Promise.all([showCurrent(), before && rememberPlace()]),
  );
  watch(() => preferences.autoMask, showCurrent);
  // A new model replaces the predictions that nobody has touched, but not the one being looked at.
  watch(
    () => project.view?.modelStamp,
    (_, before) => {
      if (!before) return;
      const isKept = (cached: OpenFrame): boolean =>
        cached.editor.revision > 0 || saver.unsavedFrames().includes(cached);
      cache.drop((cached) => !cached || (cached !== shown.value && !isKept(cached)));
      if (shown.value?.status.review.revision === 0 && !shown.value.editor.revision && preferences.view !== 'edit')
        forget(() => true);
    },
  );
  // Another window, or the grid, has saved a frame that is open here.
  watch(
    () => project.frames,
    () => {
      const isStale = (cached?: OpenFrame): boolean =>
        Boolean(
          cached &&
          !cached.editor.isEditing &&
          (project.summaryOf(cached.key)?.revision ?? 0) > cached.status.review.revision,
        );
      if (isStale(shown.value)) forget(isStale);
      else cache.drop((cached) => isStale(cached) && !saver.unsavedFrames().includes(cached!));
    },
  );

  function save(target: OpenFrame, change: Change): void {
    countTime(target);
    const { state = target.status.review.state, tags = target.status.review.tags } = change;
    target.status.review = { ...target.status.review, state, tags };
    if (change.state) project.patch(target.key, { state });
    saver.save(target, change);
  }

  function saveMask(target: OpenFrame, state?: State): void {
    target.refreshStatus();
    const { mask, note } = target.editor;
    const before = target.status.review.state;
    save(target, {
      state: state ?? (before === 'flagged' || before === 'excluded' ? before : 'edited'),
      work: { mask: { ...mask, data: mask.data.slice() }, origin: note ?? 'edited' },
    });
  }

  function commit(target: OpenFrame, origin: Origin = 'edited'): boolean {
    const changed = target.editor.commit(origin);
    if (changed) saveMask(target);
    return changed;
  }

  /** Replaces the mask in one undo step. With `startOver`, earlier clicks and brushwork no longer count. */
  function transform(change: (mask: Mask, target: OpenFrame) => Mask, startOver = false): void {
    const target = frame.value;
    if (!target) return;
    target.manualEdits++;
    target.editor.cancel();
    target.editor.replace(change(target.editor.mask, target), startOver);
    if (!commit(target)) notices.tell('That changes nothing');
  }

  function travel(direction: 'undo' | 'redo'): void {
    const target = frame.value;
    if (!target) return;
    target.manualEdits++;
    if (target.editor[direction]()) saveMask(target);
  }

  function goTo(summary: FrameSummary | undefined): void {
    if (summary) project.currentKey = summary.key;
  }

  async function accept(): Promise<void> {
    const target = frame.value;
    // A mask that is still on its way has not been seen.
    if (!target || (target.status.busy && !target.status.origin)) return;
    await target.modelWork;
    target.editor.cancel();
    const next = project.following(1, needsReview, true);
    saveMask(target, 'accepted');
    if (frame.value !== target) return;
    if (next) goTo(next);
    else notices.tell('Every listed frame is reviewed');
  }

  function toggleState(state: 'flagged' | 'excluded'): void {
    const target = frame.value;
    if (!target) return;
    const { review } = target.status;
    if (review.state !== state) {
      const next = project.following(1, needsReview);
      save(target, { state });
      goTo(next);
    } else if (review.origin) saveMask(target, 'edited');
    else save(target, { state: 'untouched' });
  }

  return {
    shown,
    frame,
    loadError,
    saver,
    load,
    ensurePrediction,
    save,
    commit,
    transform,
    travel,
    goTo,
    accept,
    toggleState,
  };
});
