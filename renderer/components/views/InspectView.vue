<script setup lang="ts">
import { ChartLine, FileDown, FolderPlus, Images, RefreshCw, X } from '@lucide/vue';
import { computed, onMounted, ref } from 'vue';
import { SERIES_COLOURS } from '../../../core/chart';
import { curveCharts } from '../../../core/metrics/charts';
import { METRICS, METRIC_NAMES } from '../../../core/metrics/scores';
import { ACTIONS } from '../../actions/table';
import { useInspection } from '../../stores/inspection';
import { usePicker } from '../../stores/picker';
import { useProject } from '../../stores/project';
import FrameFilters from '../editor/FrameFilters.vue';
import EmptyState from '../ui/EmptyState.vue';
import LineChart from '../ui/LineChart.vue';
import FrameScores from './FrameScores.vue';

const [project, inspection, picker] = [useProject(), useInspection(), usePicker()];
const asGallery = ref(true);
const evaluations = computed(() => inspection.compared.map(({ evaluation }) => evaluation));
const busy = computed(() => project.job('evaluate') !== undefined);
const unavailable = computed(() => busy.value || project.progress.withTruth === 0);

onMounted(() => evaluations.value.length === 0 && !unavailable.value && inspection.refresh());

async function addFolder(): Promise<void> {
  const directory = await picker.ask({
    pick: 'folder',
    title: 'Choose a folder of saliency maps',
    start: project.folder,
  });
  if (directory) await inspection.score({ directory });
}

function addModel({ target }: Event): Promise<void> {
  const select = target as HTMLSelectElement;
  const model = select.value;
  select.value = '';
  return inspection.score({ model });
}

async function reviewByRisk(): Promise<void> {
  project.riskiestFirst = true;
  ACTIONS.editPage.run();
  if (ACTIONS.predictAll.enabled()) await ACTIONS.predictAll.run();
}
</script>

<template>
  <div class="toolbar row">
    <FrameFilters />
    <button class="button quiet" :aria-pressed="asGallery" @click="asGallery = !asGallery"><Images />Gallery</button>
    <span class="grow" />
    <select aria-label="Compare a model" :disabled="unavailable" @change="addModel">
      <option value="">Compare a model…</option>
      <option v-for="name in project.view?.models" :key="name">{{ name }}</option>
    </select>
    <button class="button" :disabled="unavailable" @click="addFolder"><FolderPlus />Compare a folder…</button>
    <button class="button" :disabled="unavailable" @click="inspection.refresh()"><RefreshCw />Score again</button>
    <button class="button" :disabled="!evaluations.length" @click="inspection.save('scoresCsv')">
      <FileDown />CSV
    </button>
    <button class="button" :disabled="!evaluations.length" @click="inspection.save('report')">
      <FileDown />HTML report
    </button>
  </div>
  <div v-if="evaluations.length" class="inspect">
    <div class="summary stack" tabindex="0" role="region" aria-label="Scores">
      <table>
        <tbody>
          <tr>
            <th scope="col">Metric</th>
            <th
              v-for="({ name }, index) in evaluations"
              :key="index"
              scope="col"
              :style="{ color: SERIES_COLOURS[index % SERIES_COLOURS.length] }"
            >
              <span class="row tight source"
                ><span class="clip">{{ name }}</span
                ><button
                  v-if="evaluations.length > 1"
                  class="button icon"
                  :aria-label="`Remove ${name}`"
                  @click="inspection.remove(index)"
                >
                  <X /></button
              ></span>
            </th>
          </tr>
          <tr>
            <th scope="row">Frames</th>
            <td v-for="({ frames }, index) in evaluations" :key="index">{{ frames.length }}</td>
          </tr>
          <tr v-for="metric in METRICS" :key="metric">
            <th scope="row">{{ METRIC_NAMES[metric] }}</th>
            <td v-for="({ scores }, index) in evaluations" :key="index">{{ scores[metric].toFixed(3) }}</td>
          </tr>
        </tbody>
      </table>
      <template v-for="({ name, missing }, index) in evaluations" :key="index">
        <p v-if="missing.length" class="warn selectable">
          {{ name }} has no usable prediction for {{ missing.length }} frames: {{ missing.slice(0, 30).join(', ') }}
        </p>
      </template>
      <LineChart v-for="chart in curveCharts(evaluations)" :key="chart.yLabel" v-bind="chart" />
    </div>
    <div class="cases grow"><FrameScores :as-gallery="asGallery" /></div>
  </div>
  <EmptyState v-else-if="busy" title="Scoring the model against the ground truth" />
  <EmptyState
    v-else
    :title="project.progress.withTruth ? 'Nothing is scored yet' : 'No ground truth to score against'"
    :icon="ChartLine"
  >
    <p>
      Accepted masks and the dataset’s own count as ground truth. Without any, the model can still say where it is
      likely to be wrong.
    </p>
    <button class="button primary" @click="reviewByRisk">Review the riskiest first</button>
  </EmptyState>
</template>

<style scoped>
.inspect {
  display: flex;
  flex: 1;
  min-height: 0;
}
.summary {
  flex: none;
  width: 360px;
  padding: 8px 12px 12px;
  overflow: auto;
  border-right: 1px solid var(--line);
  background: var(--panel);
}
.source {
  justify-content: flex-end;
  max-width: 120px;
  margin-left: auto;
}
.cases {
  display: flex;
  flex-direction: column;
}
</style>
