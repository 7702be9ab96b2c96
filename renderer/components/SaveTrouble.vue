<script setup lang="ts">
import { TriangleAlert } from '@lucide/vue';
import { toCanvas } from '../canvas/pictures';
import { call } from '../service/client';
import { download } from '../service/download';
import { useEditor } from '../stores/editor';
import { usePicker } from '../stores/picker';
import { useProject } from '../stores/project';
import ModalDialog from './ui/ModalDialog.vue';

const [{ saver }, project, picker] = [useEditor(), useProject(), usePicker()];

async function saveElsewhere(): Promise<void> {
  const to = await picker.ask({ pick: 'folder', title: 'Keep the workspace in' });
  if (to) await call('relocate', { folder: project.folder, to });
}

async function downloadMasks(): Promise<void> {
  for (const { id, editor } of saver.unsavedFrames())
    download(`${id}.png`, await toCanvas(editor.mask, 255).convertToBlob());
}
</script>

<template>
  <div v-if="saver.status.failure" class="trouble row" role="alert">
    <TriangleAlert />
    <span class="grow selectable"
      ><strong>Not saved.</strong> {{ saver.status.failure }}. Your edits are kept in this window, and saving is tried
      again.</span
    >
    <button class="button" @click="saveElsewhere">Save elsewhere…</button>
    <button class="button" @click="downloadMasks">Download the masks</button>
  </div>
  <ModalDialog v-if="saver.status.conflict" title="Changed in another window" must-answer>
    <p>
      {{ saver.status.conflict.id }} was saved by another window or process while you were editing it here. Accepted
      versions are kept either way.
    </p>
    <template #buttons>
      <button class="button" @click="saver.resolveConflict(false)">Load the other mask</button>
      <button class="button primary" @click="saver.resolveConflict(true)">Keep mine</button>
    </template>
  </ModalDialog>
</template>

<style scoped>
.trouble {
  padding: 6px 12px;
  background: #4a1521;
}
</style>
