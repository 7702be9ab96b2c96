<script setup lang="ts">
import { computed } from 'vue';
import { CHART, layOutChart } from '../../../core/chart';
import type { Series } from '../../../core/chart';

const {
  series,
  xEnd = 1,
  yEnd = 1,
} = defineProps<{ series: Series[]; xLabel: string; yLabel: string; xEnd?: number; yEnd?: number }>();
const layout = computed(() => layOutChart(series, xEnd, yEnd));
</script>

<template>
  <figure class="card">
    <figcaption class="heading">{{ yLabel }}</figcaption>
    <svg :viewBox="`0 0 ${CHART.width} ${CHART.height}`" role="img" :aria-label="`${yLabel} against ${xLabel}`">
      <g v-for="{ at, label } in layout.yTicks" :key="at">
        <path :d="`M${CHART.left} ${at}H${CHART.width - CHART.right}`" stroke="var(--line)" />
        <text :x="CHART.left - 6" :y="at + 3" text-anchor="end">{{ label }}</text>
      </g>
      <text
        v-for="{ at, label } in layout.xTicks"
        :key="at"
        :x="at"
        :y="CHART.height - CHART.bottom + 14"
        text-anchor="middle"
      >
        {{ label }}
      </text>
      <text :x="(CHART.width + CHART.left) / 2" :y="CHART.height - 4" text-anchor="middle">{{ xLabel }}</text>
      <path
        v-for="{ name, path, colour } in layout.lines"
        :key="name"
        :d="path"
        :stroke="colour"
        stroke-width="1.5"
        fill="none"
      />
    </svg>
  </figure>
</template>

<style scoped>
svg {
  display: block;
  width: 100%;
  margin-top: 6px;
}
text {
  font-size: 9px;
  fill: var(--muted);
}
</style>
