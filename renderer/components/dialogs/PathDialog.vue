<script setup lang="ts">
import { CornerLeftUp, File, Folder } from '@lucide/vue';
import { onMounted, ref, shallowRef } from 'vue';
import { call, messageOf } from '../../service/client';
import type { Output } from '../../service/client';
import type { Picking } from '../../stores/picker';
import ModalDialog from '../ui/ModalDialog.vue';

const { picking } = defineProps<{ picking: Picking }>();
const emit = defineEmits<{ answer: [path: string | null] }>();
const listing = shallowRef<Output<'browse'>>();
const typed = ref(picking.start ?? '');
const error = ref<string>();

async function enter(path: string): Promise<boolean> {
  const before = typed.value;
  try {
    listing.value = await call('browse', { path });
    // What the user has typed in the meantime stays.
    if (typed.value === before) typed.value = listing.value.folder;
    error.value = undefined;
  } catch (cause) {
    error.value = messageOf(cause);
  }
  return !error.value;
}

async function choose(): Promise<void> {
  if (picking.pick === 'checkpoint' && /\.pth?$/i.test(typed.value)) emit('answer', typed.value);
  else if ((await enter(typed.value)) && picking.pick === 'folder') emit('answer', listing.value!.folder);
}

onMounted(() => enter(typed.value));
</script>

<template>
  <ModalDialog :title="picking.title" @close="emit('answer', null)">
    <div class="row">
      <input
        v-model.trim="typed"
        class="grow"
        type="text"
        aria-label="Path"
        spellcheck="false"
        @keydown.enter="choose"
      />
      <button
        class="button icon"
        aria-label="Up one folder"
        title="Up one folder"
        :disabled="!listing || listing.parent === listing.folder"
        @click="enter(listing!.parent)"
      >
        <CornerLeftUp />
      </button>
    </div>
    <div class="entries">
      <template v-for="{ name, path, isCheckpoint } in listing?.entries" :key="path">
        <button
          v-if="!isCheckpoint || picking.pick === 'checkpoint'"
          class="item"
          @click="isCheckpoint ? emit('answer', path) : enter(path)"
        >
          <component :is="isCheckpoint ? File : Folder" class="muted" /><span class="clip">{{ name }}</span>
        </button>
      </template>
      <p v-if="listing?.entries.length === 0" class="muted item">No folders in here</p>
    </div>
    <p v-if="error" class="bad selectable" role="alert">{{ error }}</p>
    <template #buttons>
      <button class="button" @click="emit('answer', null)">Cancel</button>
      <button class="button primary" @click="choose">
        {{ picking.pick === 'folder' ? 'Choose this folder' : 'Choose' }}
      </button>
    </template>
  </ModalDialog>
</template>

<style scoped>
.entries {
  height: 300px;
  padding: 4px;
  overflow-y: auto;
  border-radius: 6px;
  background: var(--page);
}
</style>
