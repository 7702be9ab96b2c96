<script setup lang="ts">
import { ArrowDownWideNarrow } from '@lucide/vue';
import { STATES } from '../../../core/review';
import { REASONS } from '../../../core/risk';
import { ACTIONS } from '../../actions/table';
import { useProject } from '../../stores/project';

const project = useProject();

async function toggleOrder(): Promise<void> {
  project.riskiestFirst = !project.riskiestFirst;
  if (project.riskiestFirst && project.frames.some(({ risk }) => risk === undefined) && ACTIONS.predictAll.enabled())
    await ACTIONS.predictAll.run();
}
</script>

<template>
  <div class="row filters">
    <input
      v-model="project.search"
      class="grow"
      type="search"
      placeholder="Name or tag"
      aria-label="Search frames"
      @keydown.enter="($event.target as HTMLElement).blur()"
    />
    <select v-model="project.filter" aria-label="Filter frames">
      <option value="all">All</option>
      <option value="unreviewed">Unreviewed</option>
      <optgroup label="State">
        <option v-for="state in STATES" :key="state" :value="state">
          {{ state[0].toUpperCase() + state.slice(1) }}
        </option>
      </optgroup>
      <optgroup label="Reason for risk">
        <option v-for="(words, reason) in REASONS" :key="reason" :value="reason">{{ words }}</option>
      </optgroup>
    </select>
    <button
      class="button icon"
      title="Riskiest first"
      aria-label="Riskiest first"
      :aria-pressed="project.riskiestFirst"
      @click="toggleOrder"
    >
      <ArrowDownWideNarrow />
    </button>
  </div>
</template>

<style scoped>
.filters {
  gap: 4px;
}
select {
  width: 84px;
  padding: 0 2px;
}
</style>
