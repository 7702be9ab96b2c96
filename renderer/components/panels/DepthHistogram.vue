<script setup lang="ts">
import { computed, ref } from 'vue';
import { colourTable } from '../../../core/colour-maps';
import { depthHistogram, depthRange } from '../../../core/editing/depth-selection';
import { clamp } from '../../../core/raster';
import type { Field } from '../../../core/raster';
import type { OpenFrame } from '../../editing/open-frame';
import { usePreferences } from '../../stores/preferences';
import { useStage } from '../../stores/stage';
import { preview } from '../../tools/selection';

const BINS = 64;
const COLOURS = colourTable('turbo');

const { frame, nearness } = defineProps<{ frame: OpenFrame; nearness: Field }>();
const [stage, preferences] = [useStage(), usePreferences()];
const drag = ref<{ from: number; to: number; adds: boolean }>();
const bars = computed(() => {
  const counts = depthHistogram(nearness, BINS);
  const tallest = Math.max(1, ...counts);
  return counts.map((count, bin) => ({
    height: Math.sqrt(count / tallest),
    fill: `rgb(${COLOURS.subarray(12 * bin + 6, 12 * bin + 9).join()})`,
  }));
});

function shareAt({ clientX, currentTarget }: PointerEvent): number {
  const { left, width } = (currentTarget as Element).getBoundingClientRect();
  return clamp((clientX - left) / width, 0, 1);
}

function start(event: PointerEvent): void {
  (event.currentTarget as Element).setPointerCapture(event.pointerId);
  drag.value = { from: shareAt(event), to: shareAt(event), adds: (event.button === 2) === preferences.swapped };
  const abandon = (): void => (drag.value = undefined);
  stage.begin({ abandon, release: () => (abandon(), 'done') }, frame);
}

function extend(event: PointerEvent): void {
  if (!drag.value) return;
  const { from, to, adds } = Object.assign(drag.value, { to: shareAt(event) });
  preview(frame, depthRange(nearness, Math.min(from, to), Math.max(from, to)), adds);
}
</script>

<template>
  <div>
    <svg
      :viewBox="`0 0 ${BINS} 1`"
      preserveAspectRatio="none"
      role="img"
      aria-label="Depth histogram"
      @pointerdown="start"
      @pointermove="extend"
      @pointerup="stage.release()"
      @contextmenu.prevent
    >
      <rect
        v-for="({ height, fill }, bin) in bars"
        :key="bin"
        :x="bin"
        :y="1 - height"
        width="0.85"
        :height="height"
        :fill="fill"
      />
      <rect
        v-if="drag"
        :x="BINS * Math.min(drag.from, drag.to)"
        :width="BINS * Math.abs(drag.to - drag.from)"
        height="1"
        fill="#fff4"
      />
    </svg>
    <div class="row muted"><span class="grow">far</span>near</div>
  </div>
</template>

<style scoped>
svg {
  display: block;
  width: 100%;
  height: 72px;
  border-radius: 4px;
  background: var(--canvas);
  cursor: col-resize;
  touch-action: none;
}
</style>
