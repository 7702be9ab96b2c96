<script setup lang="ts">
import { computed } from 'vue';
import { ACTIONS, BRUSH_SIZES } from '../../actions/table';
import { useEditor } from '../../stores/editor';
import { usePreferences } from '../../stores/preferences';
import type { ToolName } from '../../tools/tool';
import LabelledSlider from '../ui/LabelledSlider.vue';
import LabelledSwitch from '../ui/LabelledSwitch.vue';
import DepthHistogram from './DepthHistogram.vue';

const HINTS: Record<ToolName, string> = {
  smart: 'Click or scribble on a mistake, or Shift-drag a box around an object. Zoom in for fine parts.',
  brush: 'Smart clicks never change what you paint.',
  eraser: 'Smart clicks never bring back what you erase.',
  wand: 'Press on a surface, then drag right for more of it or left for less.',
  range: 'Drag across the histogram, or press on the image and drag sideways.',
  polygon: 'Click the corners. Enter or a double click closes it.',
  lasso: 'Drag a loop.',
  fill: 'Click a hole to fill it, or an island to remove it.',
};

const [editor, preferences] = [useEditor(), usePreferences()];
const leftAdds = computed(() => (preferences.tool === 'eraser') === preferences.swapped);
// The square root gives small sizes most of the slider.
const sizeRoot = computed({
  get: () => Math.sqrt(preferences.brushSize),
  set: (root) => (preferences.brushSize = Math.round(root * root)),
});
</script>

<template>
  <section class="stack" aria-label="Tool">
    <h3>{{ ACTIONS[preferences.tool].label }}</h3>
    <p class="muted">
      <span :class="{ warn: preferences.swapped }"
        >Left {{ leftAdds ? 'adds' : 'removes' }}, right {{ leftAdds ? 'removes' : 'adds' }}.</span
      >
      {{ HINTS[preferences.tool] }}
    </p>
    <template v-if="preferences.tool === 'brush' || preferences.tool === 'eraser'">
      <LabelledSlider
        v-model="sizeRoot"
        label="Size"
        :min="BRUSH_SIZES.least"
        :max="Math.sqrt(BRUSH_SIZES.most)"
        :step="0.1"
        :shown="`${preferences.brushSize} px`"
      />
      <LabelledSwitch v-model="preferences.stopsAtEdges" label="Stop at depth and colour edges" />
      <LabelledSlider
        v-if="preferences.stopsAtEdges"
        v-model="preferences.edgeTolerance"
        label="Tolerance"
        :min="0.05"
      />
    </template>
    <DepthHistogram
      v-if="preferences.tool === 'range' && editor.frame?.nearness"
      :frame="editor.frame"
      :nearness="editor.frame.nearness"
    />
  </section>
</template>
