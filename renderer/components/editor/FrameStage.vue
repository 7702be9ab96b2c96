<script setup lang="ts">
import { FileWarning, MountainSnow } from '@lucide/vue';
import { computed, defineAsyncComponent, shallowRef, watchEffect } from 'vue';
import type { Colour } from '../../../core/raster';
import { depthPicture, pictureOf } from '../../canvas/pictures';
import type { OpenFrame } from '../../editing/open-frame';
import { useEditor } from '../../stores/editor';
import { LAYOUTS, usePreferences } from '../../stores/preferences';
import type { PaneKind } from '../../stores/preferences';
import EmptyState from '../ui/EmptyState.vue';
import ErrorsPane from './ErrorsPane.vue';
import ImagePane from './ImagePane.vue';
import type { Layer } from './ImagePane.vue';
import WhyPane from './WhyPane.vue';

const CloudPane = defineAsyncComponent(() => import('./CloudPane.vue'));
const [editor, preferences] = [useEditor(), usePreferences()];
const panes = computed<PaneKind[]>(() => LAYOUTS[preferences.layout]);
const explanation = shallowRef<Colour>();

watchEffect(
  () =>
    editor.frame &&
    panes.value.some((kind) => kind === 'prediction' || kind === 'errors') &&
    void editor.ensurePrediction(editor.frame),
);

const layers = computed(() => {
  const frame = editor.shown as OpenFrame;
  const when = (kind: PaneKind, picture: () => OffscreenCanvas | undefined, opacity = 1): Layer[] =>
    panes.value.includes(kind) && opacity ? [{ picture: picture(), opacity }] : [];
  const { prediction } = frame.status;
  return {
    colour: [
      ...when('colour', () => pictureOf(frame.colour)),
      ...when('colour', () => depthPicture(frame), preferences.depthBlend),
      ...when('why', () => explanation.value && pictureOf(explanation.value), 0.65),
    ],
    depth: when('depth', () => depthPicture(frame)),
    prediction: when('prediction', () => prediction && pictureOf(prediction.saliency)),
  };
});
</script>

<template>
  <div class="stage" :class="preferences.layout">
    <EmptyState v-if="editor.loadError" title="This frame cannot be opened" :icon="FileWarning"
      >{{ editor.loadError }}. The other frames are not affected.</EmptyState
    >
    <EmptyState v-else-if="!editor.shown" title="Loading" />
    <template v-for="kind in panes" v-else :key="kind">
      <ImagePane
        v-if="kind === 'colour'"
        :frame="editor.shown"
        label="Colour"
        :layers="layers.colour"
        :overlay="preferences.layout === 'why' ? 'none' : 'mask'"
      />
      <ImagePane
        v-else-if="kind === 'prediction'"
        :frame="editor.shown"
        label="Prediction"
        :layers="layers.prediction"
        overlay="none"
      />
      <ErrorsPane v-else-if="kind === 'errors'" :frame="editor.shown" />
      <WhyPane v-else-if="kind === 'why'" :frame="editor.shown" @pick="explanation = $event" />
      <EmptyState v-else-if="!editor.shown.depth" title="No depth" :icon="MountainSnow"
        >This frame’s mask comes from colour alone.</EmptyState
      >
      <ImagePane
        v-else-if="kind === 'depth'"
        :frame="editor.shown"
        label="Depth"
        :layers="layers.depth"
        overlay="mask"
      />
      <CloudPane v-else :frame="editor.shown" :depth="editor.shown.depth" />
    </template>
  </div>
</template>

<style scoped>
.stage {
  display: grid;
  flex: 1;
  grid-auto-columns: minmax(0, 1fr);
  grid-auto-flow: column;
  grid-auto-rows: minmax(0, 1fr);
  gap: 1px;
  min-width: 0;
  background: var(--line);
}
.stage > * {
  background: var(--canvas);
}
.triple {
  grid-auto-flow: row;
  grid-template-columns: repeat(2, minmax(0, 1fr));
  grid-template-rows: repeat(2, minmax(0, 1fr));
}
</style>
