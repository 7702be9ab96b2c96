<script setup lang="ts">
import { GROUPS } from '../actions/table';
import type { ActionName } from '../actions/table';
import { useProject } from '../stores/project';
import ActionButton from './ui/ActionButton.vue';
import ActionMenu from './ui/ActionMenu.vue';

const PAGES: ActionName[] = ['editPage', 'gridPage', 'inspectPage', 'tunePage'];
const project = useProject();
</script>

<template>
  <header class="toolbar">
    <div class="row tight">
      <img src="/icon.svg" alt="" width="22" height="22" />
      <h1 class="clip" :title="project.folder">{{ project.view?.name }}</h1>
      <ActionMenu v-for="group in GROUPS" :key="group" :group="group" />
    </div>
    <div class="row tight"><ActionButton v-for="name in PAGES" :key="name" :name="name" look="quiet" /></div>
    <div class="row end">
      <ActionButton name="predictAll" look="plain" />
      <ActionButton name="export" look="plain" />
      <ActionButton name="keys" />
    </div>
  </header>
</template>

<style scoped>
header {
  display: grid;
  grid-template-columns: 1fr auto 1fr;
  gap: 12px;
  align-items: center;
  background: var(--page);
}
h1 {
  margin: 0 10px 0 6px;
  font-size: 13px;
  font-weight: 600;
}
.end {
  justify-content: flex-end;
}
</style>
