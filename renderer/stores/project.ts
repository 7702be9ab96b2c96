import { useThrottleFn } from '@vueuse/core';
import { defineStore } from 'pinia';
import { computed, ref, shallowRef } from 'vue';
import type { State } from '../../core/review';
import type { Reason } from '../../core/risk';
import type {
  FrameSummary,
  Job,
  JobName,
  ProjectEvent,
  ProjectView,
  Thumbnail,
  Tuning,
} from '../../main/service/types';
import { call, subscribe, thumbnailUrl } from '../service/client';
import type { Input } from '../service/client';
import { useNotices } from './notices';

export type Filter = 'all' | 'unreviewed' | State | Reason;

export function needsReview({ state, damaged }: FrameSummary): boolean {
  return !damaged && state !== 'accepted' && state !== 'excluded' && state !== 'flagged';
}

/** The open dataset: its frames' states, and the part of them that is listed. */
export const useProject = defineStore('project', () => {
  const view = shallowRef<ProjectView>();
  const frames = shallowRef<FrameSummary[]>([]);
  const jobs = shallowRef<Job[]>([]);
  const tuning = shallowRef<Tuning>({ history: [] });
  const currentKey = ref<string>();
  const [search, filter, riskiestFirst] = [ref(''), ref<Filter>('all'), ref(false)];
  const folder = computed(() => view.value?.folder ?? '');
  let places = new Map<string, number>();
  let unsubscribe: (() => void) | undefined;

  function matches(frame: FrameSummary, text: string): boolean {
    const wanted = filter.value;
    const passes =
      wanted === 'all' ||
      (wanted === 'unreviewed'
        ? needsReview(frame)
        : frame.state === wanted || Boolean(frame.reasons?.includes(wanted as Reason)));
    return (
      passes &&
      (!text ||
        frame.id.toLowerCase().includes(text) ||
        Boolean(frame.tags?.some((tag) => tag.toLowerCase().includes(text))))
    );
  }

  const listed = computed(() => {
    const text = search.value.trim().toLowerCase();
    const kept = frames.value.filter((frame) => matches(frame, text));
    return riskiestFirst.value ? kept.sort((a, b) => (b.risk ?? -1) - (a.risk ?? -1)) : kept;
  });

  const progress = computed(() => {
    const totals = { accepted: 0, total: 0, timed: 0, seconds: 0, withTruth: 0, edited: 0 };
    for (const { state, seconds, hasTruth, damaged } of frames.value) {
      if (state !== 'excluded' && !damaged) totals.total++;
      if (hasTruth && !damaged) totals.withTruth++;
      if (state === 'edited') totals.edited++;
      if (state !== 'accepted') continue;
      totals.accepted++;
      totals.timed += Number(Boolean(seconds));
      totals.seconds += seconds ?? 0;
    }
    return totals;
  });

  const publishFrames = useThrottleFn(() => (frames.value = [...frames.value]), 120, true);

  function summaryOf(key: string | undefined): FrameSummary | undefined {
    return frames.value[places.get(key ?? '') ?? -1];
  }

  function patch(key: string, change: Partial<FrameSummary>): void {
    const place = places.get(key);
    if (place === undefined) return;
    frames.value[place] = { ...frames.value[place], ...change };
    void publishFrames();
  }

  function show(loaded: ProjectView): void {
    places = new Map(loaded.frames.map(({ key }, place) => [key, place]));
    [frames.value, jobs.value, tuning.value, view.value] = [loaded.frames, loaded.jobs, loaded.tuning, loaded];
    if (!summaryOf(currentKey.value))
      currentKey.value = (summaryOf(loaded.settings.lastFrame) ?? loaded.frames[0])?.key;
  }

  async function reload(): Promise<void> {
    const loaded = await call('open', { folder: folder.value });
    if (loaded.folder === folder.value) show(loaded);
  }

  function onEvent(event: ProjectEvent): void {
    if (event.type === 'frames') for (const frame of event.frames) patch(frame.key, frame);
    else if (event.type === 'jobs') jobs.value = event.jobs;
    else if (event.type === 'tuning') tuning.value = event.tuning;
    else if (event.type === 'notice') useNotices().tell(event.message);
    else void reload();
  }

  function close(): void {
    unsubscribe?.();
    [view.value, currentKey.value, frames.value, jobs.value, search.value, filter.value] = [
      undefined,
      undefined,
      [],
      [],
      '',
      'all',
    ];
  }

  async function open(path: string): Promise<void> {
    const loaded = await call('open', { folder: path });
    close();
    show(loaded);
    unsubscribe = subscribe(loaded.folder, onEvent);
  }

  /** The first frame after the current one, in the list's order, that passes the test. The current frame need not be listed. */
  function following(
    direction: 1 | -1,
    test: (frame: FrameSummary) => boolean = () => true,
    wrap = false,
  ): FrameSummary | undefined {
    const list = direction > 0 ? listed.value : listed.value.toReversed();
    const position = list.findIndex(({ key }) => key === currentKey.value);
    const place = places.get(currentKey.value ?? '') ?? 0;
    const start =
      position >= 0 || riskiestFirst.value
        ? position + 1
        : list.filter(({ key }) => direction * (places.get(key)! - place) < 0).length;
    const passes = ({ key }: FrameSummary): boolean => key !== currentKey.value && test(summaryOf(key)!);
    return list.slice(start).find(passes) ?? (wrap ? list.find(passes) : undefined);
  }

  return {
    ...{ view, folder, frames, listed, jobs, tuning, currentKey, search, filter, riskiestFirst, progress },
    ...{ open, close, reload, patch, summaryOf, following },
    job: (name: JobName): Job | undefined => jobs.value.find((job) => job.name === name),
    configure: (change: Omit<Input<'configure'>, 'folder'>): Promise<void> =>
      call('configure', { folder: folder.value, ...change }),
    thumbnail: (frame: FrameSummary, side: number, show: Thumbnail['show']): string =>
      thumbnailUrl({
        folder: folder.value,
        key: frame.key,
        side,
        show,
        version: [frame.revision, view.value?.modelStamp, show === 'known' && frame.risk].join(),
      }),
  };
});
