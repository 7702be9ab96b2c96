<script setup lang="ts">
import { FileQuestionMark } from '@lucide/vue';
import { computedAsync } from '@vueuse/core';
import { computed } from 'vue';
import { intersectionOverUnion, threshold } from '../../../core/raster';
import { pictureOf } from '../../canvas/pictures';
import type { OpenFrame } from '../../editing/open-frame';
import { call } from '../../service/client';
import { useNotices } from '../../stores/notices';
import EmptyState from '../ui/EmptyState.vue';
import ImagePane from './ImagePane.vue';

const { frame } = defineProps<{ frame: OpenFrame }>();
const accepted = computed(() => frame.status.review.accepted.length);
const loaded = computedAsync(
  async () => ({ of: frame, version: accepted.value, truth: await call('truth', frame.address) }),
  undefined,
  { onError: useNotices().fail },
);
const comparison = computed(() => {
  const truth = loaded.value?.of === frame && loaded.value.truth;
  return truth && frame.status.prediction ? { truth, mask: threshold(frame.status.prediction.saliency) } : undefined;
});
const label = computed(
  () =>
    comparison.value &&
    `Model: IoU ${intersectionOverUnion(comparison.value.mask, comparison.value.truth).toFixed(3)}, red is extra, yellow is missed`,
);
</script>

<template>
  <ImagePane
    v-if="comparison && label"
    :frame="frame"
    :label="label"
    :layers="[{ picture: pictureOf(frame.colour), opacity: 0.7 }]"
    :overlay="comparison"
  />
  <EmptyState v-else-if="loaded?.of === frame && !loaded.truth" title="No ground truth" :icon="FileQuestionMark"
    >Accept a mask to see where the model differs from it.</EmptyState
  >
  <EmptyState v-else title="Comparing" />
</template>
