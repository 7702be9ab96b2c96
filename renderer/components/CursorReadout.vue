<script setup lang="ts">
import { computed } from 'vue';
import { contains, wholeBox } from '../../core/raster';
import { useEditor } from '../stores/editor';
import { useStage } from '../stores/stage';

const [editor, stage] = [useEditor(), useStage()];

const readout = computed(() => {
  const [frame, at] = [editor.frame, stage.pointer?.at];
  if (!frame || !at || !contains(wholeBox(frame.colour), at)) return '';
  const [x, y] = [Math.floor(at.x), Math.floor(at.y)];
  if (!frame.depth) return `${x}, ${y}`;
  const { values, metresPerUnit } = frame.depth;
  const value = values.data[y * values.width + x];
  return `${x}, ${y} · depth ${Number.isNaN(value) ? 'missing' : metresPerUnit ? `${(value * metresPerUnit).toFixed(3)} m` : Number(value.toPrecision(5))}`;
});
</script>

<template>
  <span data-readout>{{ readout }}</span>
  <span v-if="stage.viewVersion" data-zoom>{{ Math.round(stage.viewport.zoom * 100) }}%</span>
</template>
