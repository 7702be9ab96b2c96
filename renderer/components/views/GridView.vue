<script setup lang="ts">
import { Check, CircleCheck, SearchX } from '@lucide/vue';
import { computed, reactive, useTemplateRef } from 'vue';
import type { FrameSummary } from '../../../main/service/types';
import { call } from '../../service/client';
import { useEditor } from '../../stores/editor';
import { useNotices } from '../../stores/notices';
import { usePreferences } from '../../stores/preferences';
import { needsReview, useProject } from '../../stores/project';
import FrameFilters from '../editor/FrameFilters.vue';
import EmptyState from '../ui/EmptyState.vue';
import StateBadge from '../ui/StateBadge.vue';
import ThumbnailImage from '../ui/ThumbnailImage.vue';
import VirtualGrid from '../ui/VirtualGrid.vue';

const [project, editor, preferences, notices] = [useProject(), useEditor(), usePreferences(), useNotices()];
const grid = useTemplateRef<{ inSight(): FrameSummary[] }>('gridComponent');
const selected = reactive(new Set<string>());
const chosen = computed(() => project.listed.filter(({ key }) => selected.has(key)));
let anchor: string | undefined;

function toggle({ key }: FrameSummary, extend: boolean): void {
  const ends = [extend ? (anchor ?? key) : key, key].map((end) =>
    project.listed.findIndex((frame) => frame.key === end),
  );
  const selects = !selected.has(key);
  for (const frame of project.listed.slice(Math.max(0, Math.min(...ends)), Math.max(...ends) + 1))
    selected[selects ? 'add' : 'delete'](frame.key);
  anchor = key;
}

function edit(frame: FrameSummary): void {
  editor.goTo(frame);
  preferences.view = 'edit';
}

async function accept(): Promise<void> {
  await editor.saver.settled();
  const frames = chosen.value.map(({ key }) => project.summaryOf(key)!).map(({ key, revision }) => ({ key, revision }));
  selected.clear();
  const skipped = await call('acceptAsShown', { folder: project.folder, frames, writer: crypto.randomUUID() });
  if (skipped?.length)
    notices.tell(`${skipped.length} frames are damaged or were changed elsewhere, and were not accepted`, true);
}
</script>

<template>
  <div class="toolbar row">
    <FrameFilters />
    <span class="grow muted clip">Click the good masks, Shift-click for a run of them. Double-click to edit one.</span>
    <button
      class="button"
      @click="
        grid
          ?.inSight()
          .filter(needsReview)
          .forEach(({ key }) => selected.add(key))
      "
    >
      Select those in sight
    </button>
    <button class="button" :disabled="!chosen.length" @click="selected.clear()">Select none</button>
    <button class="button primary" :disabled="!chosen.length || Boolean(project.job('accept'))" @click="accept">
      <Check />Accept {{ chosen.length || '' }} selected
    </button>
  </div>
  <VirtualGrid
    v-if="project.listed.length"
    ref="gridComponent"
    v-slot="{ item }"
    class="grid"
    label="Frames"
    :items="project.listed"
    :row-height="204"
    :least-width="230"
    :key-of="({ key }) => key"
  >
    <button
      class="tile"
      :aria-pressed="selected.has(item.key)"
      @click="toggle(item, $event.shiftKey)"
      @dblclick="edit(item)"
    >
      <ThumbnailImage :src="project.thumbnail(item, 400, 'predicted')" />
      <CircleCheck v-if="selected.has(item.key)" class="tick" />
      <span class="row"
        ><span class="grow clip">{{ item.id }}</span
        ><StateBadge :frame="item"
      /></span>
    </button>
  </VirtualGrid>
  <EmptyState v-else title="No frame matches" :icon="SearchX" />
</template>

<style scoped>
.grid {
  padding: 6px;
}
.tile {
  position: relative;
  display: flex;
  flex-direction: column;
  gap: 4px;
  width: calc(100% - 6px);
  height: calc(100% - 6px);
  margin: 3px;
  padding: 5px;
  border-radius: 8px;
}
.tile:hover {
  background: var(--raised);
}
.tile[aria-pressed='true'] {
  background: var(--accent-soft);
  box-shadow: inset 0 0 0 2px var(--accent);
}
.tile > .thumbnail {
  flex: 1;
}
.tile > .tick {
  position: absolute;
  top: 10px;
  right: 10px;
  width: 22px;
  height: 22px;
  color: #04202e;
  fill: var(--accent);
}
</style>
