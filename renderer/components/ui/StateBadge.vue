<script setup lang="ts">
import { Ban, Circle, CircleCheck, FileCheck, Flag, Pencil, Sparkles, TriangleAlert } from '@lucide/vue';
import { computed } from 'vue';
import type { FrameSummary } from '../../../main/service/types';

const LOOKS = {
  untouched: [Circle, 'muted'],
  imported: [FileCheck, 'muted'],
  predicted: [Sparkles, 'muted'],
  edited: [Pencil, 'warn'],
  accepted: [CircleCheck, 'good'],
  flagged: [Flag, 'bad'],
  excluded: [Ban, 'muted'],
  damaged: [TriangleAlert, 'bad'],
} as const;

const { frame } = defineProps<{ frame: FrameSummary }>();
const name = computed(() =>
  frame.damaged ? 'damaged' : frame.state === 'untouched' && frame.hasTruth ? 'imported' : frame.state,
);
</script>

<template>
  <span class="badge" :class="LOOKS[name][1]"><component :is="LOOKS[name][0]" />{{ name }}</span>
</template>

<style scoped>
.badge {
  display: inline-flex;
  gap: 4px;
  align-items: center;
  font-size: 11.5px;
}
.badge svg {
  width: 12px;
  height: 12px;
}
</style>
