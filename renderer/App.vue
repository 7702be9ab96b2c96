<script setup lang="ts">
import { FolderSearch } from '@lucide/vue';
import { useEventListener, useTitle } from '@vueuse/core';
import { TooltipProvider } from 'reka-ui';
import { onMounted } from 'vue';
import { useKeyboard } from './actions/keyboard';
import ExportDialog from './components/dialogs/ExportDialog.vue';
import KeysDialog from './components/dialogs/KeysDialog.vue';
import PathDialog from './components/dialogs/PathDialog.vue';
import ReportDialog from './components/dialogs/ReportDialog.vue';
import NoticeStack from './components/NoticeStack.vue';
import SaveTrouble from './components/SaveTrouble.vue';
import StatusBar from './components/StatusBar.vue';
import TopBar from './components/TopBar.vue';
import ActionButton from './components/ui/ActionButton.vue';
import EmptyState from './components/ui/EmptyState.vue';
import EditView from './components/views/EditView.vue';
import GridView from './components/views/GridView.vue';
import InspectView from './components/views/InspectView.vue';
import TuneView from './components/views/TuneView.vue';
import WelcomeView from './components/views/WelcomeView.vue';
import { useEditor } from './stores/editor';
import { useLauncher } from './stores/launcher';
import { usePicker } from './stores/picker';
import { usePreferences } from './stores/preferences';
import { useProject } from './stores/project';

const VIEWS = { edit: EditView, grid: GridView, inspect: InspectView, tune: TuneView };
const [project, editor, launcher, picker, preferences] = [
  useProject(),
  useEditor(),
  useLauncher(),
  usePicker(),
  usePreferences(),
];
const closeDialog = (): void => (preferences.dialog = undefined);

useKeyboard();
useTitle(() => (project.view ? `${project.view.name} – BiANet Studio` : 'BiANet Studio'));
useEventListener(window, 'open-folder', (event: CustomEvent<string>) => launcher.open(event.detail));
useEventListener('beforeunload', (event) => {
  // In a browser, jobs go on in the service after the tab is closed.
  const jobWouldEnd =
    picker.hasShell && project.jobs.some(({ name }) => name === 'export' || name === 'tune' || name === 'accept');
  if (editor.saver.status.pending || editor.frame?.editor.isEditing || jobWouldEnd) event.preventDefault();
});
onMounted(() => launcher.start());
</script>

<template>
  <TooltipProvider :delay-duration="450" disable-hoverable-content ignore-non-keyboard-focus>
    <div v-if="project.view" class="window">
      <TopBar />
      <SaveTrouble />
      <main>
        <EmptyState v-if="project.view.emptyReason" title="No frames here" :icon="FolderSearch">
          <p>{{ project.view.emptyReason }}.</p>
          <div class="row">
            <ActionButton name="open" look="primary" /><ActionButton name="report" look="plain"
              >Pick the folders by hand</ActionButton
            >
          </div>
        </EmptyState>
        <component :is="VIEWS[preferences.view]" v-else :key="project.folder" />
      </main>
      <StatusBar :view="project.view" />
      <ExportDialog v-if="preferences.dialog === 'export'" @close="closeDialog" />
      <ReportDialog v-if="preferences.dialog === 'report'" :view="project.view" @close="closeDialog" />
    </div>
    <WelcomeView v-else />
    <KeysDialog v-if="preferences.dialog === 'keys'" @close="closeDialog" />
    <PathDialog v-if="picker.asking" :picking="picker.asking" @answer="picker.asking.answer" />
    <NoticeStack />
  </TooltipProvider>
</template>

<style scoped>
.window,
.window > main {
  display: flex;
  flex: 1;
  flex-direction: column;
  height: 100%;
  min-height: 0;
}
</style>
