<script setup lang="ts">
import { MonitorX } from '@lucide/vue';
import { useElementSize, useThrottleFn } from '@vueuse/core';
import { onMounted, onUnmounted, ref, shallowRef, useTemplateRef, watch, watchEffect } from 'vue';
import type { Depth } from '../../../core/frame';
import type { Point } from '../../../core/raster';
import { Cloud } from '../../canvas/cloud';
import type { OpenFrame } from '../../editing/open-frame';
import { useStage } from '../../stores/stage';
import EmptyState from '../ui/EmptyState.vue';

const { frame, depth } = defineProps<{ frame: OpenFrame; depth: Depth }>();
const stage = useStage();
const [pane, canvas] = [useTemplateRef('paneElement'), useTemplateRef('canvasElement')];
const { width, height } = useElementSize(pane);
const cloud = shallowRef<Cloud>();
const unsupported = ref(false);
const loop = ref<Point[]>([]);

onMounted(() => {
  try {
    cloud.value = new Cloud(canvas.value!);
  } catch {
    unsupported.value = true;
  }
});
onUnmounted(() => cloud.value?.dispose());
watchEffect(
  () => width.value && cloud.value?.resize({ width: Math.round(width.value), height: Math.round(height.value) }),
);
watch(
  () => [cloud.value, frame],
  (_now, _before, onCleanup) => {
    const { onPixels } = frame;
    const tint = useThrottleFn(() => cloud.value?.tint(frame), 60, true);
    cloud.value?.show(frame, depth);
    onPixels.add(tint);
    onCleanup(() => onPixels.delete(tint));
  },
);

function startLasso(event: PointerEvent): void {
  if (!event.shiftKey || !cloud.value || stage.active) return;
  event.stopPropagation();
  canvas.value?.setPointerCapture(event.pointerId);
  loop.value = [{ x: event.offsetX, y: event.offsetY }];
  const release = (): 'done' => {
    if (loop.value.length > 2) frame.editor.replace(cloud.value!.without(frame.editor.mask, loop.value));
    loop.value = [];
    return 'done';
  };
  stage.begin({ release, abandon: () => (loop.value = []) }, frame);
}
</script>

<template>
  <EmptyState v-if="unsupported" title="The 3D view needs WebGL" :icon="MonitorX"
    >This browser has it switched off.</EmptyState
  >
  <div
    v-else
    ref="paneElement"
    class="pane"
    @pointerdown.capture="startLasso"
    @pointermove="loop.length && loop.push({ x: $event.offsetX, y: $event.offsetY })"
    @pointerup="loop.length && stage.release()"
  >
    <canvas ref="canvasElement" role="img" :aria-label="`Point cloud of ${frame.id}`" />
    <svg aria-hidden="true"><polygon :points="loop.map(({ x, y }) => `${x},${y}`).join(' ')" /></svg>
    <p class="muted">Drag to turn · <kbd>Shift</kbd> drag a loop to remove its points from the mask</p>
  </div>
</template>

<style scoped>
.pane {
  position: relative;
  flex: 1;
  overflow: hidden;
}
canvas,
svg {
  position: absolute;
  width: 100%;
  height: 100%;
}
svg,
p {
  pointer-events: none;
}
polygon {
  fill: #ff4d6d22;
  stroke: #ff4d6d;
  stroke-width: 1.5;
}
p {
  position: absolute;
  bottom: 0;
  width: 100%;
  padding: 6px;
  background: #0c0e11d9;
  text-align: center;
}
</style>
