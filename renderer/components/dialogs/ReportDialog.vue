<script setup lang="ts">
import { computed, reactive } from 'vue';
import type { ProjectView } from '../../../main/service/types';
import { POLARITIES, UNITS, describeDepth, describeFrames } from '../../service/descriptions';
import { useProject } from '../../stores/project';
import ModalDialog from '../ui/ModalDialog.vue';
import ThumbnailImage from '../ui/ThumbnailImage.vue';
import ProblemList from './ProblemList.vue';

const { view } = defineProps<{ view: ProjectView }>();
defineEmits<{ close: [] }>();
const project = useProject();
const example = computed(() => project.frames.find(({ hasDepth, damaged }) => hasDepth && !damaged));
const layout = reactive<Record<'colour' | 'depth' | 'mask', string | undefined>>({
  colour: undefined,
  depth: undefined,
  mask: undefined,
  ...view.settings.layout,
});
const polarity = computed({
  get: () => view.settings.depth.polarity,
  set: (value) => project.configure({ depth: { ...view.settings.depth, polarity: value } }),
});
const unit = computed({
  get: () => view.settings.depth.metresPerUnit,
  set: (value) => project.configure({ depth: { ...view.settings.depth, metresPerUnit: value } }),
});
</script>

<template>
  <ModalDialog :title="view.name" :width="620" @close="$emit('close')">
    <p v-if="view.emptyReason" class="warn selectable">{{ view.emptyReason }}.</p>
    <p v-else>{{ describeFrames(project.frames) }}</p>

    <div v-if="example" class="row depth">
      <ThumbnailImage :src="project.thumbnail(example, 400, 'known')" />
      <ThumbnailImage :src="project.thumbnail(example, 400, 'depth')" />
      <div class="stack grow">
        <p class="muted">The depth that the model sees. Near things should be red, far ones blue, holes black.</p>
        <p v-for="words in describeDepth(view.readings)" :key="words">{{ words }}</p>
        <select v-model="polarity" aria-label="Depth polarity">
          <option :value="undefined">Polarity: automatic</option>
          <option v-for="(words, value) in POLARITIES" :key="value" :value="value">{{ words }}</option>
        </select>
        <select v-model="unit" aria-label="Depth unit">
          <option :value="undefined">Unit: automatic</option>
          <option v-for="(metres, name) in UNITS" :key="name" :value="metres">{{ name }}</option>
        </select>
      </div>
    </div>

    <h3>
      {{ view.problems.length || 'No' }} {{ view.problems.length === 1 ? 'problem' : 'problems'
      }}{{ project.job('check') ? ' so far' : '' }}
    </h3>
    <ProblemList :problems="view.problems" />

    <details :open="Boolean(view.emptyReason || view.settings.layout)">
      <summary>Pick the folders by hand</summary>
      <div class="row folders">
        <label v-for="role in ['colour', 'depth', 'mask'] as const" :key="role" class="stack grow">
          <span class="heading">{{ role }}</span>
          <select v-model="layout[role]">
            <option :value="undefined">None</option>
            <option v-for="path in view.subfolders" :key="path" :value="path">{{ path || '(the top folder)' }}</option>
          </select>
        </label>
        <button
          class="button"
          :disabled="layout.colour === undefined"
          @click="project.configure({ layout: { ...layout, colour: layout.colour! } })"
        >
          Use these
        </button>
        <button v-if="view.settings.layout" class="button" @click="project.configure({ layout: undefined })">
          Guess again
        </button>
      </div>
    </details>
    <p class="muted selectable">Your work is kept in {{ view.workspace }}</p>
    <template #buttons><button class="button primary" @click="$emit('close')">Done</button></template>
  </ModalDialog>
</template>

<style scoped>
.depth {
  align-items: stretch;
}
.depth > .thumbnail {
  width: 176px;
  min-height: 132px;
}
.stack {
  gap: 5px;
}
.folders {
  align-items: flex-end;
  margin-top: 8px;
}
summary {
  cursor: pointer;
}
</style>
