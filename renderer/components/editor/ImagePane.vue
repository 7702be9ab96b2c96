<script setup lang="ts">
import { useDevicePixelRatio, useElementSize } from '@vueuse/core';
import { computed, useTemplateRef, watch, watchPostEffect } from 'vue';
import type { Box, Mask } from '../../../core/raster';
import { drawMask } from '../../canvas/mask-layer';
import { Sketch } from '../../canvas/sketch';
import type { OpenFrame } from '../../editing/open-frame';
import { usePreferences } from '../../stores/preferences';
import { useStage } from '../../stores/stage';
import { usePointer } from './use-pointer';

export interface Layer {
  picture: OffscreenCanvas | undefined;
  opacity: number;
}

/** `overlay` is the frame's own mask as it is edited, a fixed comparison, or nothing. */
const { frame, layers, overlay } = defineProps<{
  frame: OpenFrame;
  label: string;
  layers: Layer[];
  overlay: 'mask' | 'none' | { mask: Mask; truth: Mask };
}>();
const [stage, preferences] = [useStage(), usePreferences()];
const { panning, handlers } = usePointer();
const pane = useTemplateRef('pane');
const [base, masks, guides] = [
  useTemplateRef('imageCanvas'),
  useTemplateRef('maskCanvas'),
  useTemplateRef('guideCanvas'),
];
const { width, height } = useElementSize(pane);
const { pixelRatio } = useDevicePixelRatio();
const size = computed(() => ({
  width: Math.round(width.value * pixelRatio.value),
  height: Math.round(height.value * pixelRatio.value),
}));
const cursor = computed(() =>
  panning.value ? 'grabbing' : stage.spaceHeld ? 'grab' : frame.status.busy ? 'progress' : 'crosshair',
);

/** Reading the size and the view's version here makes every drawing effect depend on them. */
function cleared(canvas: HTMLCanvasElement | null): CanvasRenderingContext2D | undefined {
  const context = size.value.width && stage.viewVersion ? canvas?.getContext('2d') : undefined;
  context?.reset();
  context?.scale(pixelRatio.value, pixelRatio.value);
  return context ?? undefined;
}

function paintMask(changed?: Box): void {
  const context = changed ? masks.value?.getContext('2d') : cleared(masks.value);
  if (!context || overlay === 'none' || !preferences.showsMask) return;
  const fillOpacity = preferences.fillsMask ? preferences.fillOpacity : 0;
  drawMask(
    context,
    stage.viewport,
    { ...(overlay === 'mask' ? { mask: frame.editor.mask } : overlay), fillOpacity },
    changed,
  );
}

watch(
  () => [frame, width.value, height.value],
  () =>
    width.value &&
    stage.changeView((viewport) => viewport.setSizes(frame.colour, { width: width.value, height: height.value })),
  { immediate: true },
);

watchPostEffect(() => {
  const context = cleared(base.value);
  const { origin, zoom } = stage.viewport;
  for (const { picture, opacity } of layers) {
    if (!context || !picture || opacity === 0) continue;
    const magnified = picture.width === frame.colour.width && zoom * pixelRatio.value >= 2;
    Object.assign(context, {
      globalAlpha: opacity,
      imageSmoothingEnabled: !magnified,
      imageSmoothingQuality: 'medium',
    });
    context.drawImage(picture, origin.left, origin.top, frame.colour.width * zoom, frame.colour.height * zoom);
  }
});

watchPostEffect((onCleanup) => {
  paintMask();
  const { onPixels } = frame;
  if (overlay === 'mask') onPixels.add(paintMask);
  onCleanup(() => onPixels.delete(paintMask));
});

watchPostEffect(() => {
  const context = cleared(guides.value);
  // The marks are not reactive, but each change to them also changes the review.
  if (context && frame.status.review) stage.drawGuides(new Sketch(context, stage.viewport));
});
</script>

<template>
  <div ref="pane" class="pane" role="img" :aria-label="`${label} of ${frame.id}`" :style="{ cursor }" v-on="handlers">
    <canvas ref="imageCanvas" v-bind="size" />
    <canvas ref="maskCanvas" v-bind="size" data-layer="mask" />
    <canvas ref="guideCanvas" v-bind="size" />
    <span class="label">{{ label }}</span>
  </div>
</template>

<style scoped>
.pane {
  position: relative;
  flex: 1;
  overflow: hidden;
  touch-action: none;
}
canvas {
  position: absolute;
  width: 100%;
  height: 100%;
}
.label {
  position: absolute;
  top: 8px;
  left: 8px;
  padding: 1px 7px;
  border-radius: 4px;
  background: #0c0e11d9;
  font-size: 11px;
  color: var(--muted);
}
</style>
