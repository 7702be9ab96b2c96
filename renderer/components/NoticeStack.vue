<script setup lang="ts">
import { Info, TriangleAlert, X } from '@lucide/vue';
import { useNotices } from '../stores/notices';

const store = useNotices();
</script>

<template>
  <div class="notices stack" role="log" aria-label="Notices">
    <p v-for="{ id, message, isError } in store.notices" :key="id" class="floating row">
      <component :is="isError ? TriangleAlert : Info" :class="isError ? 'bad' : 'muted'" />
      <span class="selectable">{{ message }}</span>
      <button v-if="isError" class="row muted" aria-label="Dismiss" @click="store.dismiss(id)"><X /></button>
    </p>
  </div>
</template>

<style scoped>
.notices {
  position: fixed;
  bottom: 42px;
  left: 50%;
  z-index: 40;
  gap: 6px;
  align-items: center;
  translate: -50%;
  pointer-events: none;
}
p {
  max-width: 620px;
  padding: 8px 12px;
}
button {
  pointer-events: auto;
}
</style>
