<script setup lang="ts">
import { computed, ref, watch } from 'vue';
import type { ProjectView } from '../../../main/service/types';
import { describeDepth, describeFrames } from '../../service/descriptions';
import { usePreferences } from '../../stores/preferences';
import { useProject } from '../../stores/project';
import { useStage } from '../../stores/stage';
import ProblemList from '../dialogs/ProblemList.vue';
import ThumbnailImage from '../ui/ThumbnailImage.vue';

const { view } = defineProps<{ view: ProjectView }>();
const [project, preferences, stage] = [useProject(), usePreferences(), useStage()];
// It greets a folder that has no work in it yet, and gets out of the way as soon as work starts.
const shown = ref(!view.settings.lastFrame && view.frames.every(({ revision }) => revision === 0));
const example = computed(() => project.frames.find(({ hasDepth, damaged }) => hasDepth && !damaged));
watch(
  () => [project.currentKey, stage.active, preferences.dialog, preferences.layout],
  () => (shown.value = false),
);
</script>

<template>
  <section v-if="shown" class="report stack" aria-label="What was found">
    <h3>What was found</h3>
    <p>{{ describeFrames(project.frames) }}</p>
    <div v-if="example" class="row">
      <ThumbnailImage :src="project.thumbnail(example, 200, 'depth')" />
      <p class="muted grow">{{ describeDepth(view.readings).join('; ') }}. Near should be red.</p>
    </div>
    <ProblemList :problems="view.problems" />
    <div class="row">
      <button class="button grow" @click="shown = false">Looks right</button>
      <button class="button grow" @click="preferences.dialog = 'report'">Change…</button>
    </div>
  </section>
</template>

<style scoped>
.report {
  background: var(--accent-soft);
}
.thumbnail {
  width: 96px;
  height: 72px;
}
</style>
