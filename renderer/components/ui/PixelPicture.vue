<script setup lang="ts">
import { useTemplateRef, watchPostEffect } from 'vue';
import type { Colour } from '../../../core/raster';
import { toCanvas } from '../../canvas/pictures';

const { picture } = defineProps<{ picture: Colour }>();
const canvas = useTemplateRef('canvas');
watchPostEffect(() => canvas.value?.getContext('2d')?.drawImage(toCanvas(picture), 0, 0));
</script>

<template>
  <canvas ref="canvas" :width="picture.width" :height="picture.height" />
</template>
