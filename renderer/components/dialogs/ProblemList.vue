<script setup lang="ts">
import type { Problem } from '../../../main/service/types';
import { useProject } from '../../stores/project';

const MOST_SHOWN = 500;
defineProps<{ problems: Problem[] }>();
const project = useProject();
</script>

<template>
  <ul v-if="problems.length" class="problems selectable" tabindex="0" aria-label="Problems">
    <li v-for="({ path, message }, index) in problems.slice(0, MOST_SHOWN)" :key="index">
      {{ path.startsWith(project.folder) ? path.slice(project.folder.length + 1) || project.view?.name : path }}:
      <span class="muted">{{ message }}</span>
    </li>
    <li v-if="problems.length > MOST_SHOWN" class="muted">
      And {{ problems.length - MOST_SHOWN }} more, which “bianet scan” lists.
    </li>
  </ul>
</template>

<style scoped>
.problems {
  flex: none;
  max-height: 150px;
  padding: 6px 10px;
  overflow-y: auto;
  border-radius: 6px;
  background: var(--page);
}
li {
  padding: 2px 0;
}
</style>
