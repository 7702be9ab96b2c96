<script setup lang="ts">
import { TooltipContent, TooltipPortal, TooltipRoot, TooltipTrigger } from 'reka-ui';
import { computed } from 'vue';
import { displayKey } from '../../actions/keyboard';
import { ACTIONS } from '../../actions/table';
import type { ActionName } from '../../actions/table';

defineOptions({ inheritAttrs: false });
const {
  name,
  look = 'icon',
  side = 'bottom',
} = defineProps<{ name: ActionName; look?: 'icon' | 'quiet' | 'plain' | 'primary'; side?: 'bottom' | 'right' }>();
const action = computed(() => ACTIONS[name]);
</script>

<template>
  <TooltipRoot>
    <TooltipTrigger
      v-bind="$attrs"
      class="button"
      :class="look"
      :aria-label="look === 'icon' ? action.label : undefined"
      :aria-pressed="action.active?.()"
      :disabled="!action.enabled()"
      @click="action.run()"
    >
      <component :is="action.icon" />
      <slot v-if="look !== 'icon'">{{ action.label }}</slot>
    </TooltipTrigger>
    <TooltipPortal>
      <TooltipContent class="floating row tip" :side="side" :side-offset="6">
        {{ action.label }} <kbd v-if="action.keys[0]">{{ displayKey(action.keys[0]) }}</kbd>
      </TooltipContent>
    </TooltipPortal>
  </TooltipRoot>
</template>

<style>
.tip {
  padding: 4px 8px;
  pointer-events: none;
}
</style>
