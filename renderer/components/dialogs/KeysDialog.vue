<script setup lang="ts">
import { displayKey } from '../../actions/keyboard';
import { GROUPS, actionsOf } from '../../actions/table';
import ModalDialog from '../ui/ModalDialog.vue';

defineEmits<{ close: [] }>();
</script>

<template>
  <ModalDialog title="Keyboard shortcuts" :width="960" @close="$emit('close')">
    <div class="sheet">
      <section v-for="group in GROUPS" :key="group">
        <h3>{{ group }}</h3>
        <p v-for="{ label, keys } in actionsOf(group).filter(({ keys }) => keys.length)" :key="label" class="row">
          <span class="grow">{{ label }}</span><kbd v-for="key in keys" :key="key">{{ displayKey(key) }}</kbd>
        </p>
      </section>
    </div>
    <p class="muted">
      Hold <kbd>Space</kbd> or the middle button to pan. The wheel and pinching zoom; two fingers pan.
      <kbd>Alt</kbd> turns a left click into a right click.
    </p>
  </ModalDialog>
</template>

<style scoped>
.sheet {
  columns: 3;
  column-gap: 36px;
}
section {
  margin-bottom: 16px;
  break-inside: avoid;
}
section p {
  gap: 4px;
  height: 23px;
}
</style>
