<script setup lang="ts">
import { SwitchRoot, SwitchThumb } from 'reka-ui';

defineProps<{ label: string }>();
const on = defineModel<boolean>({ required: true });
</script>

<template>
  <label class="row">
    <span class="grow">{{ label }}</span>
    <SwitchRoot v-model="on" class="switch" :aria-label="label"><SwitchThumb class="switch-thumb" /></SwitchRoot>
  </label>
</template>

<style>
.switch {
  flex: none;
  width: 28px;
  height: 16px;
  border-radius: 8px;
  background: #454c59;
}
.switch[data-state='checked'] {
  background: var(--accent);
}
.switch-thumb {
  display: block;
  width: 12px;
  height: 12px;
  border-radius: 50%;
  background: #fff;
  translate: 2px;
  transition: translate 0.1s;
}
.switch-thumb[data-state='checked'] {
  translate: 14px;
}
</style>
