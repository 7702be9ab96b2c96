<script setup lang="ts">
import { X } from '@lucide/vue';
import { DialogClose, DialogContent, DialogOverlay, DialogPortal, DialogRoot, DialogTitle } from 'reka-ui';

const { width = 520, mustAnswer } = defineProps<{ title: string; width?: number; mustAnswer?: boolean }>();
defineEmits<{ close: [] }>();

/** So that typing and Enter do the expected thing at once. */
function focusUsefully(event: Event): void {
  const control = (event.target as HTMLElement).querySelector<HTMLElement>('input[type=text], .primary:enabled');
  if (!control || mustAnswer) return;
  event.preventDefault();
  control.focus();
}
</script>

<template>
  <DialogRoot open @update:open="$emit('close')">
    <DialogPortal>
      <DialogOverlay class="veil" />
      <DialogContent
        class="floating dialog stack"
        :style="{ width: `${width}px` }"
        :aria-describedby="undefined"
        @open-auto-focus="focusUsefully"
      >
        <DialogTitle>{{ title }}</DialogTitle>
        <slot />
        <div v-if="$slots.buttons" class="row buttons"><slot name="buttons" /></div>
        <DialogClose v-if="!mustAnswer" class="button icon close" aria-label="Close"><X /></DialogClose>
      </DialogContent>
    </DialogPortal>
  </DialogRoot>
</template>

<style>
.veil {
  position: fixed;
  inset: 0;
  z-index: 30;
  background: #000a;
}
.floating.dialog {
  position: fixed;
  top: 50%;
  left: 50%;
  gap: 14px;
  max-width: 94vw;
  max-height: 90vh;
  padding: 18px;
  overflow: auto;
  background: var(--panel);
  translate: -50% -50%;
  outline: 0;
}
.dialog .buttons {
  justify-content: flex-end;
}
.dialog .close {
  position: absolute;
  top: 14px;
  right: 12px;
}
</style>
