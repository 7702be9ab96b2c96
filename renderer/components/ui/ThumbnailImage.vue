<script setup lang="ts">
import { ImageOff } from '@lucide/vue';
import { refDebounced } from '@vueuse/core';
import { ref, toRef } from 'vue';

const { src } = defineProps<{ src: string }>();
// Not after every stroke.
const settled = refDebounced(
  toRef(() => src),
  400,
);
const failed = ref<string>();
</script>

<template>
  <span class="thumbnail">
    <ImageOff v-if="failed === settled" class="muted" />
    <img v-else :src="settled" alt="" draggable="false" fetchpriority="low" @error="failed = settled" />
  </span>
</template>

<style scoped>
.thumbnail {
  position: relative;
  display: grid;
  flex: none;
  place-items: center;
  overflow: hidden;
  border-radius: 4px;
  background: var(--canvas);
}
img {
  position: absolute;
  width: 100%;
  height: 100%;
  object-fit: contain;
}
</style>
