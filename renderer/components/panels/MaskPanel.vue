<script setup lang="ts">
import { computed } from 'vue';
import { DEFAULT_THRESHOLD, threshold } from '../../../core/raster';
import type { ActionName } from '../../actions/table';
import { useEditor } from '../../stores/editor';
import { usePreferences } from '../../stores/preferences';
import ActionButton from '../ui/ActionButton.vue';
import LabelledSlider from '../ui/LabelledSlider.vue';
import LabelledSwitch from '../ui/LabelledSwitch.vue';

const OPERATIONS: ActionName[] = [
  'removePlane',
  'fillHoles',
  'removeSpecks',
  'grow',
  'shrink',
  'smooth',
  'invert',
  'clear',
];
const [editor, preferences] = [useEditor(), usePreferences()];

// Once the mask is edited, a new threshold would throw the edits away.
const adjustable = computed(
  () => editor.frame?.status.origin === 'model' && editor.frame.status.prediction !== undefined,
);
const level = computed({
  get: () => editor.shown?.status.threshold ?? DEFAULT_THRESHOLD,
  set(value) {
    const { frame } = editor;
    if (!frame?.status.prediction) return;
    frame.manualEdits++;
    frame.status.threshold = value;
    frame.editor.replace(threshold(frame.status.prediction.saliency, value));
  },
});
</script>

<template>
  <section class="stack" aria-label="Mask">
    <h3>Mask</h3>
    <div class="row tight">
      <ActionButton name="autoMask" look="plain" class="grow" />
      <ActionButton name="withoutDepth" />
      <ActionButton name="carryOver" />
    </div>
    <LabelledSlider
      v-model="level"
      label="Threshold"
      :min="1"
      :max="254"
      :step="1"
      :shown="(level / 256).toFixed(2)"
      :disabled="!adjustable"
      @commit="editor.frame && editor.commit(editor.frame, 'model')"
    />
    <LabelledSwitch v-model="preferences.autoMask" label="Auto-mask new frames" />
    <div class="row tight"><ActionButton v-for="name in OPERATIONS" :key="name" :name="name" /></div>
  </section>
  <section class="stack" aria-label="Display">
    <h3>Display</h3>
    <LabelledSlider v-model="preferences.fillOpacity" label="Mask" :disabled="!preferences.fillsMask" />
    <LabelledSlider v-model="preferences.depthBlend" label="Depth" :disabled="!editor.shown?.depth" />
  </section>
</template>
