<script setup lang="ts">
import {
  DropdownMenuContent,
  DropdownMenuItem,
  DropdownMenuPortal,
  DropdownMenuRoot,
  DropdownMenuTrigger,
} from 'reka-ui';
import { displayKey } from '../../actions/keyboard';
import { actionsOf } from '../../actions/table';
import type { Action } from '../../actions/table';

defineProps<{ group: Action['group'] }>();
</script>

<template>
  <DropdownMenuRoot :modal="false">
    <DropdownMenuTrigger class="button quiet">{{ group }}</DropdownMenuTrigger>
    <DropdownMenuPortal>
      <DropdownMenuContent class="floating menu" align="start" :side-offset="4">
        <DropdownMenuItem
          v-for="action in actionsOf(group)"
          :key="action.label"
          class="item"
          :disabled="!action.enabled()"
          @select="action.run()"
        >
          <component :is="action.icon" :class="action.active?.() ? 'on' : 'muted'" />
          <span class="grow">{{ action.label }}</span>
          <span v-if="action.keys[0]" class="muted">{{ displayKey(action.keys[0]) }}</span>
        </DropdownMenuItem>
      </DropdownMenuContent>
    </DropdownMenuPortal>
  </DropdownMenuRoot>
</template>

<style>
.menu {
  min-width: 290px;
  padding: 5px;
}
.menu .on {
  color: var(--accent);
}
</style>
