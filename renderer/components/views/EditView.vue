<script setup lang="ts">
import { computed } from 'vue';
import type { ActionName } from '../../actions/table';
import { useProject } from '../../stores/project';
import FrameList from '../editor/FrameList.vue';
import FrameStage from '../editor/FrameStage.vue';
import OpeningReport from '../editor/OpeningReport.vue';
import MaskPanel from '../panels/MaskPanel.vue';
import ReviewPanel from '../panels/ReviewPanel.vue';
import ToolPanel from '../panels/ToolPanel.vue';
import ActionButton from '../ui/ActionButton.vue';
import StateBadge from '../ui/StateBadge.vue';

const RAIL: ActionName[][] = [
  ['smart', 'brush', 'eraser'],
  ['wand', 'range'],
  ['polygon', 'lasso', 'fill'],
  ['swap'],
  ['undo', 'redo'],
];
const VIEW: ActionName[][] = [
  ['colourLayout', 'depthLayout', 'splitLayout', 'tripleLayout', 'cloudLayout', 'errorsLayout', 'whyLayout'],
  ['showMask', 'fillMask', 'fit'],
];
const project = useProject();
const summary = computed(() => project.summaryOf(project.currentKey));
</script>

<template>
  <div class="edit">
    <FrameList />
    <div class="centre grow">
      <div class="toolbar row tight">
        <ActionButton name="previous" /><ActionButton name="next" />
        <h2 class="clip selectable" data-frame>{{ summary?.id }}</h2>
        <StateBadge v-if="summary" :frame="summary" />
        <span class="grow" />
        <template v-for="(names, index) in VIEW" :key="index">
          <span v-if="index" class="divider" />
          <ActionButton v-for="name in names" :key="name" :name="name" />
        </template>
      </div>
      <div class="work">
        <div class="rail" role="toolbar" aria-label="Tools" aria-orientation="vertical">
          <template v-for="(names, index) in RAIL" :key="index">
            <span v-if="index" class="divider" />
            <ActionButton v-for="name in names" :key="name" :name="name" side="right" />
          </template>
        </div>
        <FrameStage />
      </div>
    </div>
    <aside aria-label="Properties">
      <div class="toolbar row tight">
        <ActionButton name="accept" look="primary" class="grow">Accept <kbd>Enter</kbd></ActionButton>
        <ActionButton name="flag" /><ActionButton name="exclude" />
      </div>
      <div class="panels">
        <OpeningReport v-if="project.view" :view="project.view" /><ToolPanel /><MaskPanel /><ReviewPanel />
      </div>
    </aside>
  </div>
</template>

<style scoped>
.edit,
.work {
  display: flex;
  flex: 1;
  min-height: 0;
}
.centre,
aside,
.rail {
  display: flex;
  flex-direction: column;
}
h2 {
  margin: 0 8px;
  font-size: 13px;
}
.rail {
  gap: 2px;
  padding: 6px;
  border-right: 1px solid var(--line);
  background: var(--panel);
}
aside {
  flex: none;
  width: 264px;
  border-left: 1px solid var(--line);
  background: var(--panel);
}
.panels {
  overflow-y: auto;
}
.panels :deep(section) {
  padding: 12px;
  border-bottom: 1px solid var(--line);
}
</style>
