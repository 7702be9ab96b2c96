import { defineStore } from 'pinia';
import { ref, shallowRef } from 'vue';
import { call } from '../service/client';

export interface Picking {
  pick: 'folder' | 'checkpoint';
  title: string;
  start?: string;
}

/** Asks for a path on the machine that runs the service: natively in the desktop app, else in a dialog of our own. */
export const usePicker = defineStore('picker', () => {
  const hasShell = ref(false);
  const separator = ref('/');
  const asking = shallowRef<Picking & { answer(path: string | null): void }>();

  function ask(picking: Picking): Promise<string | null> {
    if (hasShell.value) return call('pickNatively', picking);
    return new Promise<string | null>((answer) => (asking.value = { ...picking, answer })).finally(
      () => (asking.value = undefined),
    );
  }

  return { hasShell, separator, asking, ask };
});
