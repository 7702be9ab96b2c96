<script setup lang="ts">
import { computedAsync } from '@vueuse/core';
import { explanationOf } from '../../canvas/explanation';
import type { OpenFrame } from '../../editing/open-frame';
import { call } from '../../service/client';
import { useNotices } from '../../stores/notices';
import EmptyState from '../ui/EmptyState.vue';
import PixelPicture from '../ui/PixelPicture.vue';
import type { Colour } from '../../../core/raster';
import { computed, ref, watchEffect } from 'vue';

const { frame } = defineProps<{ frame: OpenFrame }>();
const emit = defineEmits<{ pick: [picture: Colour | undefined] }>();
const rows = computedAsync(async () => explanationOf(await call('explain', frame.address)), undefined, {
  onError: useNotices().fail,
});
const picked = ref<[row: number, column: number]>([0, 0]);
const aspectRatio = computed(() => frame.colour.width / frame.colour.height);
watchEffect(() => emit('pick', rows.value?.[picked.value[0]].maps[picked.value[1]].picture));
</script>

<template>
  <div v-if="rows" class="why stack">
    <p class="muted">
      Pick a map to lay it over the image. Each level attends to the guess before it and adds a residual: red adds, blue
      removes.
    </p>
    <section v-for="({ title, maps }, row) in rows" :key="title" :aria-label="title">
      <h3>{{ title }}</h3>
      <button
        v-for="({ name, picture }, column) in maps"
        :key="name"
        :aria-pressed="picked[0] === row && picked[1] === column"
        @click="picked = [row, column]"
      >
        <PixelPicture :picture="picture" :style="{ aspectRatio }" />
        <span class="clip muted">{{ name }}</span>
      </button>
    </section>
  </div>
  <EmptyState v-else title="Looking into the network" />
</template>

<style scoped>
.why {
  flex: 1;
  padding: 12px;
  overflow-y: auto;
}
section {
  display: grid;
  grid-template-columns: repeat(4, minmax(0, 1fr));
  gap: 4px 6px;
}
h3 {
  grid-column: 1 / -1;
}
canvas,
span {
  display: block;
  width: 100%;
  font-size: 11px;
  border-radius: 4px;
}
[aria-pressed='true'] canvas {
  outline: 2px solid var(--accent);
}
</style>
