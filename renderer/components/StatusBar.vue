<script setup lang="ts">
import { Check, Cpu, LoaderCircle, TriangleAlert, X } from '@lucide/vue';
import { computed } from 'vue';
import type { JobName, ProjectView } from '../../main/service/types';
import { call } from '../service/client';
import { describeDepth } from '../service/descriptions';
import { useEditor } from '../stores/editor';
import { usePreferences } from '../stores/preferences';
import { useProject } from '../stores/project';
import CursorReadout from './CursorReadout.vue';

const JOB_NAMES: Record<JobName, string> = {
  check: 'Checking files',
  predict: 'Auto-masking',
  export: 'Exporting',
  evaluate: 'Scoring',
  tune: 'Fine-tuning',
  accept: 'Accepting',
};

const { view } = defineProps<{ view: ProjectView }>();
const [project, editor, preferences] = [useProject(), useEditor(), usePreferences()];
const saving = computed(() => {
  const { failure, conflict, pending } = editor.saver.status;
  if (failure || conflict) return { words: 'Not saved', icon: TriangleAlert, look: 'bad' };
  return pending || editor.frame?.status.busy
    ? { words: pending ? 'Saving' : 'Thinking', icon: LoaderCircle, look: 'spin' }
    : { words: 'Saved', icon: Check, look: 'good' };
});
</script>

<template>
  <footer class="row muted">
    <span class="row">
      <progress aria-label="Accepted frames" :value="project.progress.accepted" :max="project.progress.total || 1" />
      {{ project.progress.accepted }} of {{ project.progress.total }} accepted
      <template v-if="project.progress.timed"
        >· {{ (project.progress.seconds / project.progress.timed).toFixed(1) }} s a frame</template
      >
    </span>
    <button class="row" title="Open the dataset report" @click="preferences.dialog = 'report'">
      {{ describeDepth(view.readings)[0] ?? 'No depth' }}
      <span v-if="view.problems.length" class="row warn"
        ><TriangleAlert />{{ view.problems.length }} {{ view.problems.length === 1 ? 'problem' : 'problems' }}</span
      >
    </button>
    <span v-for="{ name, done, total } in project.jobs" :key="name" class="row">
      {{ JOB_NAMES[name] }}
      <progress :aria-label="JOB_NAMES[name]" :value="done" :max="total || 1" />{{ done }}/{{ total }}
      <button
        v-if="name !== 'check'"
        class="row"
        :aria-label="`Cancel ${JOB_NAMES[name].toLowerCase()}`"
        @click="call('cancel', { folder: view.folder, job: name })"
      >
        <X />
      </button>
    </span>
    <span class="grow" />
    <CursorReadout v-if="preferences.view === 'edit'" />
    <span class="row"><Cpu />{{ view.settings.model }} on {{ view.device }}</span>
    <span class="row saving" data-saving><component :is="saving.icon" :class="saving.look" />{{ saving.words }}</span>
  </footer>
</template>

<style scoped>
footer {
  flex: none;
  gap: 20px;
  height: 26px;
  padding: 0 12px;
  border-top: 1px solid var(--line);
  font-size: 11.5px;
  white-space: nowrap;
}
footer .row {
  gap: 6px;
}
footer svg {
  width: 13px;
  height: 13px;
}
progress {
  width: 70px;
}
button:hover {
  color: var(--text);
}
.saving {
  width: 74px;
}
</style>
