<script setup lang="ts">
import { CircleCheck } from '@lucide/vue';
import { computed, reactive, ref, shallowRef } from 'vue';
import type { ExportOptions, ExportResult } from '../../../main/service/types';
import { call, messageOf } from '../../service/client';
import { useEditor } from '../../stores/editor';
import { usePicker } from '../../stores/picker';
import { useProject } from '../../stores/project';
import LabelledSlider from '../ui/LabelledSlider.vue';
import LabelledSwitch from '../ui/LabelledSwitch.vue';
import ModalDialog from '../ui/ModalDialog.vue';
import ProblemList from './ProblemList.vue';

const FORMATS: Record<ExportOptions['format'], [string, string]> = {
  sod: ['Saliency', 'RGB, depth and GT folders, for training code'],
  masks: ['Masks', 'PNG files and nothing else'],
  coco: ['COCO', 'Run lengths, exact to the pixel'],
  yolo: ['YOLO', 'Polygons, which cannot hold holes'],
};

defineEmits<{ close: [] }>();
const [project, editor, picker] = [useProject(), useEditor(), usePicker()];
const options = reactive<ExportOptions>({
  out: `${project.folder}-export`,
  format: 'sod',
  validation: 0,
  seed: 0,
  originalDepth: false,
});
const result = shallowRef<ExportResult>();
const error = ref<string>();
const job = computed(() => project.job('export'));

async function browse(): Promise<void> {
  options.out = (await picker.ask({ pick: 'folder', title: 'Export to', start: project.folder })) ?? options.out;
}

async function start(): Promise<void> {
  error.value = undefined;
  try {
    await editor.saver.settled();
    result.value = await call('export', { folder: project.folder, ...options });
  } catch (cause) {
    error.value = messageOf(cause);
  }
}
</script>

<template>
  <ModalDialog title="Export" @close="$emit('close')">
    <template v-if="result">
      <p class="row good" role="status">
        <CircleCheck />Exported {{ result.count }} {{ result.count === 1 ? 'frame' : 'frames' }}
      </p>
      <p class="selectable">{{ result.out }}</p>
      <p v-for="note in result.notes" :key="note" class="warn">{{ note }}</p>
      <ProblemList :problems="result.problems" />
    </template>
    <template v-else>
      <p>
        {{ project.progress.withTruth }} of {{ project.progress.total }} frames have an accepted or imported mask.
        <span v-if="project.progress.edited" class="warn"
          >{{ project.progress.edited }} have edits that are not accepted yet, and those edits are left out.</span
        >
      </p>
      <div role="radiogroup" aria-label="Format">
        <label v-for="([name, about], format) in FORMATS" :key="format" class="item">
          <input v-model="options.format" type="radio" name="format" :value="format" /><span class="format">{{
            name
          }}</span
          ><span class="muted">{{ about }}</span>
        </label>
      </div>
      <LabelledSlider
        v-model="options.validation"
        label="Validation"
        :max="0.5"
        :step="0.05"
        :shown="options.validation ? undefined : 'none'"
      />
      <LabelledSwitch v-model="options.originalDepth" label="Also copy the original depth files" />
      <div class="row">
        <input
          v-model.trim="options.out"
          class="grow"
          type="text"
          aria-label="Folder to export to"
          @keydown.enter="start"
        /><button class="button" @click="browse">Browse…</button>
      </div>
      <p v-if="error" class="bad selectable" role="alert">{{ error }}</p>
    </template>
    <template #buttons>
      <template v-if="job">
        <progress class="grow" aria-label="Exporting" :value="job.done" :max="job.total || 1" />
        <button class="button" @click="call('cancel', { folder: project.folder, job: 'export' })">Cancel</button>
      </template>
      <button v-else-if="result" class="button primary" @click="$emit('close')">Done</button>
      <button v-else class="button primary" :disabled="!options.out || !project.progress.withTruth" @click="start">
        Export
      </button>
    </template>
  </ModalDialog>
</template>

<style scoped>
.format {
  flex: none;
  width: 62px;
}
</style>
