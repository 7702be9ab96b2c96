import { defineStore } from 'pinia';
import { ref } from 'vue';
import { call, messageOf } from '../service/client';
import { useEditor } from './editor';
import { usePicker } from './picker';
import { usePreferences } from './preferences';
import { useProject } from './project';

const OPEN_FOLDER = 'folder';

/** Opening and closing datasets. */
export const useLauncher = defineStore('launcher', () => {
  const [project, picker, preferences, editor] = [useProject(), usePicker(), usePreferences(), useEditor()];
  const recent = ref<string[]>([]);
  const busy = ref<string | undefined>('Starting');
  const error = ref<string>();

  async function whileBusy(label: string, work: () => Promise<void>): Promise<void> {
    [busy.value, error.value] = [label, undefined];
    try {
      await work();
    } catch (cause) {
      if (project.view) throw cause;
      error.value = messageOf(cause);
    } finally {
      busy.value = undefined;
    }
  }

  async function welcome(): Promise<string | undefined> {
    const { folder, hasShell, separator, recent: folders } = await call('welcome', {});
    [picker.hasShell, picker.separator, recent.value] = [hasShell, separator, folders];
    return folder;
  }

  async function load(folder: string): Promise<void> {
    await editor.saver.settled();
    await project.open(folder);
    sessionStorage.setItem(OPEN_FOLDER, folder);
    preferences.view = 'edit';
  }

  const open = (folder: string): Promise<void> => whileBusy('Reading the folder', () => load(folder));

  return {
    ...{ recent, busy, error, open },
    start: () =>
      whileBusy('Starting', async () => {
        const given = await welcome();
        const folder = sessionStorage.getItem(OPEN_FOLDER) ?? given;
        if (folder) await load(folder);
      }),
    openSample: () => whileBusy('Rendering the sample', async () => load(await call('sample', {}))),
    async choose(): Promise<void> {
      const folder = await picker.ask({
        pick: 'folder',
        title: 'Open a dataset folder',
        start: project.folder || recent.value[0],
      });
      if (folder) await open(folder);
    },
    async close(): Promise<void> {
      await editor.saver.settled();
      project.close();
      sessionStorage.setItem(OPEN_FOLDER, '');
      await welcome();
    },
  };
});
