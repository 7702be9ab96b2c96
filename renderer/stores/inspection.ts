import { defineStore } from 'pinia';
import { shallowRef, watch } from 'vue';
import type { Evaluation, PredictionSource } from '../../main/service/types';
import { call } from '../service/client';
import { download } from '../service/download';
import { useEditor } from './editor';
import { useProject } from './project';

/** The models and prediction folders that are scored side by side. */
export const useInspection = defineStore('inspection', () => {
  const [project, editor] = [useProject(), useEditor()];
  const compared = shallowRef<{ source: PredictionSource; evaluation: Evaluation }[]>([]);
  watch(
    () => project.folder,
    () => (compared.value = []),
  );

  async function score(source: PredictionSource): Promise<void> {
    await editor.saver.settled();
    const { folder } = project;
    const evaluation = await call('evaluate', { folder, source });
    if (!evaluation || folder !== project.folder) return;
    const place = compared.value.findIndex((entry) => JSON.stringify(entry.source) === JSON.stringify(source));
    compared.value = compared.value.toSpliced(place < 0 ? Infinity : place, 1, { source, evaluation });
  }

  return {
    compared,
    score,
    remove: (index: number): void => void (compared.value = compared.value.toSpliced(index, 1)),
    /** Scores again, since masks may have been accepted in the meantime. */
    async refresh(): Promise<void> {
      const sources = compared.value.length
        ? compared.value.map(({ source }) => source)
        : [{ model: project.view?.settings.model ?? 'default' }];
      for (const source of sources) await score(source);
    },
    async save(kind: 'report' | 'scoresCsv'): Promise<void> {
      const text = await call(kind, { folder: project.folder, compared: compared.value });
      download(`${project.view?.name}-${kind === 'report' ? 'report.html' : 'scores.csv'}`, new Blob([text]));
    },
  };
});
