<script setup lang="ts">
import { History, TriangleAlert, X } from '@lucide/vue';
import { computed, ref } from 'vue';
import { REASONS } from '../../../core/risk';
import { useAssistant } from '../../stores/assistant';
import { useEditor } from '../../stores/editor';

const ORIGINS = { imported: 'From the dataset', model: 'By the model', edited: 'Edited' };
const [editor, assistant] = [useEditor(), useAssistant()];
const status = computed(() => editor.shown?.status);
const newTag = ref('');

function setTags(tags: string[]): void {
  if (editor.frame) editor.save(editor.frame, { tags: [...new Set(tags.filter(Boolean))] });
  newTag.value = '';
}
</script>

<template>
  <section v-if="editor.shown && status" class="stack" aria-label="Frame">
    <h3>Frame</h3>
    <dl>
      <dt>Size</dt>
      <dd>{{ editor.shown.colour.width }} × {{ editor.shown.colour.height }}</dd>
      <dt>Mask</dt>
      <dd>{{ status.origin ? ORIGINS[status.origin] : 'None yet' }}</dd>
      <dt>Model’s risk</dt>
      <dd>{{ status.prediction ? `${Math.round(status.prediction.risk * 100)}%` : '–' }}</dd>
    </dl>
    <p v-for="reason in status.prediction?.reasons" :key="reason" class="note warn">
      <TriangleAlert />{{ REASONS[reason] }}
    </p>
    <p v-for="{ path, message } in editor.shown.problems" :key="path" class="note bad selectable">
      <TriangleAlert />{{ path }}: {{ message }}
    </p>
    <div class="row wrap">
      <button
        v-for="tag in status.review.tags"
        :key="tag"
        class="button tag"
        :aria-label="`Remove the tag ${tag}`"
        @click="setTags(status.review.tags.filter((other) => other !== tag))"
      >
        <span class="clip">{{ tag }}</span><X />
      </button>
      <input
        v-model.trim="newTag"
        class="grow"
        type="text"
        maxlength="100"
        placeholder="Add a tag"
        aria-label="Add a tag"
        @keydown.enter="(setTags([...status.review.tags, newTag]), ($event.target as HTMLElement).blur())"
      />
    </div>
  </section>
  <section v-if="status?.review.accepted.length" aria-label="Accepted versions">
    <h3>Accepted versions</h3>
    <button
      v-for="{ revision, at, origin } in status.review.accepted.toReversed()"
      :key="revision"
      class="item"
      title="Restore this version"
      @click="assistant.restore(revision, origin)"
    >
      <History class="muted" /><span class="grow">{{
        new Date(at).toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' })
      }}</span
      ><span class="muted">{{ origin }}</span>
    </button>
  </section>
</template>

<style scoped>
dl {
  display: grid;
  grid-template-columns: auto auto;
  gap: 3px;
}
dt {
  color: var(--muted);
}
dd {
  text-align: right;
}
.note {
  display: flex;
  gap: 7px;
}
.note svg {
  margin-top: 2px;
}
.tag {
  max-width: 100%;
}
input {
  flex-basis: 90px;
}
.item {
  padding: 0;
}
</style>
