<script setup lang="ts">
import { SliderRange, SliderRoot, SliderThumb, SliderTrack } from 'reka-ui';

const {
  min = 0,
  max = 1,
  step = 0.01,
  shown = undefined,
} = defineProps<{ label: string; min?: number; max?: number; step?: number; shown?: string; disabled?: boolean }>();
const value = defineModel<number>({ required: true });
defineEmits<{ commit: [] }>();
</script>

<template>
  <div class="row">
    <span class="label muted">{{ label }}</span>
    <SliderRoot
      class="slider grow"
      :model-value="[value]"
      :min="min"
      :max="max"
      :step="step"
      :disabled="disabled"
      @update:model-value="value = $event![0]"
      @pointerup="$emit('commit')"
      @keyup="$emit('commit')"
    >
      <SliderTrack class="track"><SliderRange class="range" /></SliderTrack>
      <SliderThumb class="thumb" :aria-label="label" />
    </SliderRoot>
    <span class="value">{{ shown ?? `${Math.round(value * 100)}%` }}</span>
  </div>
</template>

<style scoped>
.label {
  width: 66px;
}
.value {
  width: 42px;
  text-align: right;
}
.slider {
  position: relative;
  display: flex;
  align-items: center;
  height: 20px;
  touch-action: none;
}
.track {
  position: relative;
  flex: 1;
  height: 3px;
  border-radius: 2px;
  background: var(--hover);
}
.range {
  position: absolute;
  height: 100%;
  border-radius: inherit;
  background: var(--accent);
}
.slider :deep(.thumb) {
  display: block;
  width: 12px;
  height: 12px;
  border-radius: 50%;
  background: var(--text);
}
.slider :deep([data-disabled]) {
  opacity: 1;
}
</style>
