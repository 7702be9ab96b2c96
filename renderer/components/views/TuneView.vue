<script setup lang="ts">
import { FileUp, GraduationCap, LoaderCircle } from '@lucide/vue';
import { computed, ref } from 'vue';
import { call } from '../../service/client';
import { useEditor } from '../../stores/editor';
import { usePicker } from '../../stores/picker';
import { useProject } from '../../stores/project';
import LabelledSwitch from '../ui/LabelledSwitch.vue';
import LineChart from '../ui/LineChart.vue';

const SHOWN_CHANGES = 3;
const [project, editor, picker] = [useProject(), useEditor(), usePicker()];
const job = computed(() => project.job('tune'));
const importing = ref(false);
const steps = computed(() => project.tuning.history[0]?.steps ?? 1);
const curve = (kind: 'loss' | 'validation'): { x: number; y: number }[] =>
  project.tuning.history.flatMap((event) => (event[kind] === undefined ? [] : [{ x: event.step, y: event[kind] }]));
const changes = computed(() => {
  const sorted = project.tuning.outcome?.frames.toSorted((a, b) => b.after - b.before - (a.after - a.before)) ?? [];
  return sorted.filter((_, index) => index < SHOWN_CHANGES || index >= sorted.length - SHOWN_CHANGES);
});

async function start(): Promise<void> {
  await editor.saver.settled();
  await call('fineTune', { folder: project.folder });
}

async function importModel(): Promise<void> {
  const file = await picker.ask({ pick: 'checkpoint', title: 'Import one of the authors’ checkpoints' });
  if (!file) return;
  importing.value = true;
  await call('importModel', { file }).finally(() => (importing.value = false));
  await project.reload();
}
</script>

<template>
  <div v-if="project.view" class="tune">
    <div class="stack">
      <section class="card stack" aria-label="Fine-tune">
        <h2>Teach the model your frames</h2>
        <p class="muted">
          It learns from the {{ project.progress.withTruth }} accepted and imported masks while you go on editing. A
          fifth of them are held out, and the new model is used only if it does better on those. The first run sets up
          TensorFlow, a large download.
        </p>
        <div v-if="job" class="row" role="status">
          <progress v-if="job.total" class="grow" aria-label="Fine-tuning" :value="job.done" :max="job.total" />
          <progress v-else class="grow" aria-label="Getting ready" />
          <span>{{
            project.tuning.phase ??
            (project.tuning.secondsLeft === undefined
              ? 'Starting'
              : `About ${Math.ceil(project.tuning.secondsLeft)} s left`)
          }}</span>
          <button class="button" @click="call('cancel', { folder: project.folder, job: 'tune' })">Cancel</button>
        </div>
        <div v-else class="row">
          <button class="button primary" @click="start"><GraduationCap />Fine-tune now</button>
        </div>
        <p v-if="project.tuning.error" class="bad selectable" role="alert">{{ project.tuning.error }}</p>
        <LabelledSwitch
          :model-value="project.view.settings.learnAsYouGo"
          label="Learn as I go: fine-tune again after every few accepted frames"
          @update:model-value="project.configure({ learnAsYouGo: $event })"
        />
      </section>

      <section v-if="project.tuning.outcome" class="card stack" aria-label="Result">
        <h2 :class="project.tuning.outcome.adopted ? 'good' : 'warn'">
          {{
            project.tuning.outcome.adopted
              ? `${project.tuning.outcome.model} is better`
              : 'No better, so the model stays as it was'
          }}
        </h2>
        <table>
          <tbody>
            <tr>
              <th>Held-out IoU</th>
              <th>Before</th>
              <th>After</th>
            </tr>
            <tr
              v-for="{ id, before, after } in [
                { ...project.tuning.outcome, id: `Mean of ${project.tuning.outcome.frames.length} frames` },
                ...changes,
              ]"
              :key="id"
            >
              <td>{{ id }}</td>
              <td>{{ before.toFixed(3) }}</td>
              <td :class="after >= before ? 'good' : 'bad'">{{ after.toFixed(3) }}</td>
            </tr>
          </tbody>
        </table>
      </section>

      <div v-if="project.tuning.history.length" class="charts">
        <LineChart
          :series="[{ name: 'loss', points: curve('loss') }]"
          x-label="Step"
          y-label="Training loss"
          :x-end="steps"
          :y-end="Math.ceil(Math.max(1, ...curve('loss').map(({ y }) => y)))"
        />
        <LineChart
          :series="[{ name: 'validation', points: curve('validation') }]"
          x-label="Step"
          y-label="Held-out IoU"
          :x-end="steps"
        />
      </div>
    </div>

    <section class="card stack" aria-label="Models">
      <h2>Model in use</h2>
      <div role="radiogroup" aria-label="Model in use">
        <label v-for="name in project.view.models" :key="name" class="item">
          <input
            type="radio"
            name="model"
            :checked="name === project.view.settings.model"
            @click.prevent="project.configure({ model: name })"
          /><span class="clip">{{ name }}</span>
        </label>
      </div>
      <button class="button" :disabled="importing" @click="importModel">
        <component :is="importing ? LoaderCircle : FileUp" :class="{ spin: importing }" />Import a .pth checkpoint…
      </button>
    </section>
  </div>
</template>

<style scoped>
.tune {
  display: grid;
  grid-template-columns: minmax(0, 720px) 280px;
  gap: 12px;
  align-items: start;
  justify-content: center;
  padding: 24px;
  overflow-y: auto;
}
.charts {
  display: grid;
  grid-template-columns: 1fr 1fr;
  gap: 10px;
}
</style>
