<script setup lang="ts" generic="Item">
import { useElementSize, useScroll } from '@vueuse/core';
import { computed, useTemplateRef, watch } from 'vue';

/** Browsers cap an element's height, so a very long list scrolls faster than its rows are tall. */
const TALLEST = 8e6;
const SPARE_ROWS = 2;

const {
  items,
  rowHeight,
  keyOf,
  leastWidth = Infinity,
  reveal = -1,
} = defineProps<{
  items: Item[];
  rowHeight: number;
  keyOf: (item: Item) => string;
  label: string;
  leastWidth?: number;
  reveal?: number;
}>();
const scroller = useTemplateRef('scroller');
const { width, height } = useElementSize(scroller);
const { y: scrolled } = useScroll(scroller);

const columns = computed(() => Math.max(1, Math.floor(width.value / leastWidth)));
const fullHeight = computed(() => Math.ceil(items.length / columns.value) * rowHeight);
const speed = computed(() =>
  fullHeight.value > TALLEST ? (fullHeight.value - height.value) / (TALLEST - height.value) : 1,
);
const top = computed(() => scrolled.value * speed.value);
const firstRow = computed(() => Math.max(0, Math.floor(top.value / rowHeight) - SPARE_ROWS));
const drawn = computed(() =>
  items.slice(
    firstRow.value * columns.value,
    (Math.ceil((top.value + height.value) / rowHeight) + SPARE_ROWS) * columns.value,
  ),
);

watch(
  () => [reveal, height.value],
  () => {
    const rowTop = Math.floor(reveal / columns.value) * rowHeight;
    const wanted = Math.min(rowTop, Math.max(top.value, rowTop + 2 * rowHeight - height.value));
    if (reveal >= 0 && height.value && wanted !== top.value) scrolled.value = wanted / speed.value;
  },
  { flush: 'post' },
);

defineExpose({
  inSight: (): Item[] =>
    items.slice(
      Math.round(top.value / rowHeight) * columns.value,
      Math.round((top.value + height.value) / rowHeight) * columns.value,
    ),
});
</script>

<template>
  <div ref="scroller" class="scroller">
    <div class="extent" :style="{ height: `${Math.min(TALLEST, fullHeight)}px` }">
      <ul
        :aria-label="label"
        :style="{
          translate: `0 ${firstRow * rowHeight - top + scrolled}px`,
          gridTemplateColumns: `repeat(${columns}, minmax(0, 1fr))`,
          gridAutoRows: `${rowHeight}px`,
        }"
      >
        <li v-for="item in drawn" :key="keyOf(item)"><slot :item="item" /></li>
      </ul>
    </div>
  </div>
</template>

<style scoped>
.scroller {
  flex: 1;
  min-height: 0;
  overflow-y: auto;
}
.extent {
  overflow: hidden;
}
ul {
  display: grid;
}
</style>
