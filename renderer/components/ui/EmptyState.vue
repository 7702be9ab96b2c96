<script setup lang="ts">
import { LoaderCircle } from '@lucide/vue';
import type { Component } from 'vue';

/** Without an icon, it shows that something is being waited for. */
const { icon = undefined } = defineProps<{ title: string; icon?: Component }>();
</script>

<template>
  <div class="empty stack" role="status">
    <component :is="icon ?? LoaderCircle" class="muted" :class="{ spin: !icon }" />
    <strong>{{ title }}</strong>
    <div class="stack muted selectable"><slot /></div>
  </div>
</template>

<style scoped>
.empty {
  flex: 1;
  align-items: center;
  justify-content: center;
  padding: 24px;
  text-align: center;
}
.empty > svg {
  width: 26px;
  height: 26px;
}
.empty > div {
  align-items: center;
  max-width: 440px;
}
strong {
  font-weight: 600;
}
</style>
