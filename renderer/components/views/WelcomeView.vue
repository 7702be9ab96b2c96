<script setup lang="ts">
import { Folder, LoaderCircle, Shapes } from '@lucide/vue';
import { useLauncher } from '../../stores/launcher';
import ActionButton from '../ui/ActionButton.vue';

const launcher = useLauncher();
</script>

<template>
  <main class="welcome">
    <div class="stack">
      <img src="/icon.svg" alt="" width="52" height="52" />
      <h1>BiANet Studio</h1>
      <p class="muted">
        Open a folder of colour and depth images. Each frame gets a mask; correct it with a click and press Enter. Your
        files are never changed.
      </p>
      <p v-if="launcher.busy" class="row choices" role="status"><LoaderCircle class="spin" />{{ launcher.busy }}…</p>
      <div v-else class="row choices">
        <ActionButton name="open" look="primary" />
        <button class="button" @click="launcher.openSample()"><Shapes />Try the sample</button>
      </div>
      <p v-if="launcher.error" class="bad selectable" role="alert">{{ launcher.error }}</p>
      <section v-if="launcher.recent.length" aria-label="Recent folders">
        <h2 class="heading">Recent</h2>
        <button
          v-for="folder in launcher.recent"
          :key="folder"
          class="item"
          :disabled="Boolean(launcher.busy)"
          @click="launcher.open(folder)"
        >
          <Folder class="muted" /><span class="name clip">{{ folder.split(/[\\/]/).at(-1) }}</span
          ><span class="muted clip grow">{{ folder }}</span>
        </button>
      </section>
    </div>
  </main>
</template>

<style scoped>
.welcome {
  display: grid;
  height: 100%;
  place-items: center;
  overflow-y: auto;
}
.welcome > div {
  gap: 12px;
  width: 460px;
  padding-bottom: 8vh;
}
h1 {
  font-size: 24px;
  font-weight: 650;
  letter-spacing: -0.02em;
}
h1 + p {
  font-size: 13.5px;
}
.choices {
  height: 34px;
  margin: 8px 0;
}
.choices :deep(.button) {
  height: 34px;
  padding: 0 14px;
}
h2 {
  margin-bottom: 6px;
}
.item {
  margin-left: -8px;
}
.name {
  max-width: 50%;
}
</style>
