<script setup lang="ts">
import { SearchX } from '@lucide/vue';
import { computed } from 'vue';
import { useProject } from '../../stores/project';
import EmptyState from '../ui/EmptyState.vue';
import StateBadge from '../ui/StateBadge.vue';
import ThumbnailImage from '../ui/ThumbnailImage.vue';
import VirtualGrid from '../ui/VirtualGrid.vue';
import FrameFilters from './FrameFilters.vue';

const project = useProject();
const position = computed(() => project.listed.findIndex(({ key }) => key === project.currentKey));
</script>

<template>
  <nav class="frames" aria-label="Frames">
    <FrameFilters class="toolbar" />
    <VirtualGrid
      v-if="project.listed.length"
      v-slot="{ item }"
      label="Frames"
      :items="project.listed"
      :row-height="56"
      :key-of="({ key }) => key"
      :reveal="position"
    >
      <button class="frame row" :aria-current="item.key === project.currentKey" @click="project.currentKey = item.key">
        <ThumbnailImage :src="project.thumbnail(item, 128, 'known')" />
        <span class="grow">
          <span class="name clip" :title="item.id">{{ item.id }}</span>
          <StateBadge :frame="item" />
        </span>
        <span
          v-if="item.risk !== undefined && item.state !== 'accepted'"
          class="risk"
          :class="item.risk > 0.25 ? 'warn' : 'muted'"
          title="Risk of a wrong auto-mask"
          >{{ Math.round(item.risk * 100) }}%</span
        >
      </button>
    </VirtualGrid>
    <EmptyState v-else title="No frame matches" :icon="SearchX">
      <button class="button" @click="project.$patch({ search: '', filter: 'all' })">Show all</button>
    </EmptyState>
  </nav>
</template>

<style scoped>
.frames {
  display: flex;
  flex: none;
  flex-direction: column;
  width: 250px;
  border-right: 1px solid var(--line);
  background: var(--panel);
}
.frame {
  width: 100%;
  height: 100%;
  padding: 0 10px;
}
.frame:hover {
  background: var(--raised);
}
.frame[aria-current='true'] {
  background: var(--accent-soft);
  box-shadow: inset 2px 0 var(--accent);
}
.thumbnail {
  width: 62px;
  height: 46px;
}
.name {
  display: block;
}
.risk {
  font-size: 11px;
}
</style>
