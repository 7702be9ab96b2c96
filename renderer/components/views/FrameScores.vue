<script setup lang="ts">
import { ArrowDown, ArrowUp } from '@lucide/vue';
import { computed, ref } from 'vue';
import { METRIC_NAMES } from '../../../core/metrics/scores';
import type { Metric } from '../../../core/metrics/scores';
import { REASONS } from '../../../core/risk';
import type { FrameSummary } from '../../../main/service/types';
import { useInspection } from '../../stores/inspection';
import { usePreferences } from '../../stores/preferences';
import { useProject } from '../../stores/project';
import ThumbnailImage from '../ui/ThumbnailImage.vue';
import VirtualGrid from '../ui/VirtualGrid.vue';

const COLUMNS: Metric[] = ['iou', 'sMeasure', 'weightedF', 'boundaryIou', 'mae'];
const { asGallery } = defineProps<{ asGallery: boolean }>();
const [project, inspection, preferences] = [useProject(), useInspection(), usePreferences()];
const order = ref<{ metric: Metric; worstFirst: boolean }>({ metric: 'iou', worstFirst: true });

const rows = computed(() => {
  const bySource = inspection.compared.map(
    ({ evaluation }) => new Map(evaluation.frames.map(({ id, scores }) => [id, scores])),
  );
  const { metric, worstFirst } = order.value;
  const sign = worstFirst === (metric === 'mae') ? -1 : 1;
  return project.listed
    .filter(({ id }) => bySource[0].has(id))
    .map((frame) => ({ frame, scores: bySource.map((scores) => scores.get(frame.id)) }))
    .sort((a, b) => sign * (a.scores[0]![metric] - b.scores[0]![metric]));
});

function edit({ key }: FrameSummary): void {
  project.currentKey = key;
  preferences.$patch({ view: 'edit', layout: 'errors' });
}
</script>

<template>
  <div class="line head">
    <span class="grow muted">Red is extra, yellow is missed. Click a frame to open it.</span>
    <button
      v-for="metric in COLUMNS"
      :key="metric"
      class="cell row"
      :class="{ muted: order.metric !== metric }"
      :aria-label="`Sort by ${METRIC_NAMES[metric]}`"
      @click="order = { metric, worstFirst: order.metric !== metric || !order.worstFirst }"
    >
      <component :is="order.worstFirst ? ArrowUp : ArrowDown" v-if="order.metric === metric" />{{
        METRIC_NAMES[metric]
      }}
    </button>
  </div>
  <VirtualGrid
    v-slot="{ item: { frame, scores } }"
    label="Frames by score"
    :items="rows"
    :key-of="({ frame }) => frame.key"
    :row-height="asGallery ? 190 : 16 + 18 * Math.max(2, inspection.compared.length)"
    :least-width="asGallery ? 200 * inspection.compared.length + 10 : Infinity"
  >
    <button v-if="asGallery" class="tile" @click="edit(frame)">
      <span v-for="({ source, evaluation }, index) in inspection.compared" :key="index" class="stack grow">
        <ThumbnailImage :src="project.thumbnail(frame, 400, source)" />
        <span class="row"
          ><span class="grow clip">{{ index ? evaluation.name : frame.id }}</span
          >{{ scores[index]?.[order.metric].toFixed(3) ?? 'missing' }}</span
        >
      </span>
    </button>
    <button v-else class="line" @click="edit(frame)">
      <ThumbnailImage :src="project.thumbnail(frame, 128, inspection.compared[0].source)" />
      <span class="grow"
        ><span class="clip block">{{ frame.id }}</span
        ><span class="clip block muted">{{ frame.reasons?.map((reason) => REASONS[reason]).join('; ') }}</span></span
      >
      <span v-for="metric in COLUMNS" :key="metric" class="cell">
        <span v-for="(score, index) in scores" :key="index" class="block" :class="{ muted: index }">{{
          score?.[metric].toFixed(3) ?? '–'
        }}</span>
      </span>
    </button>
  </VirtualGrid>
</template>

<style scoped>
.line {
  display: flex;
  gap: 8px;
  align-items: center;
  width: 100%;
  height: 100%;
  padding: 0 12px;
  border-bottom: 1px solid var(--line);
}
.head {
  flex: none;
  height: 32px;
}
.line > .thumbnail {
  width: 58px;
  height: 42px;
}
.cell {
  flex: none;
  gap: 2px;
  justify-content: flex-end;
  width: 96px;
  text-align: right;
  white-space: nowrap;
}
.block {
  display: block;
}
.tile {
  display: flex;
  gap: 4px;
  align-items: stretch;
  width: 100%;
  height: 100%;
  padding: 8px;
}
.tile .stack {
  gap: 4px;
}
.tile .stack > .thumbnail {
  flex: 1;
}
button:is(.line, .tile):hover {
  background: var(--raised);
}
</style>
