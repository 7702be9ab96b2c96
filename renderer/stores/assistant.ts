import { defineStore } from 'pinia';
import { carryOver, correct, objectInBox } from '../../core/editing/smart-mark';
import type { Infer } from '../../core/editing/smart-mark';
import type { Mark } from '../../core/marks';
import { DEFAULT_THRESHOLD, sameSize, threshold } from '../../core/raster';
import type { Box } from '../../core/raster';
import type { Origin } from '../../core/review';
import type { OpenFrame } from '../editing/open-frame';
import { call } from '../service/client';
import { useEditor } from './editor';
import { useNotices } from './notices';
import { useProject } from './project';

/** The edits that ask the model first. */
export const useAssistant = defineStore('assistant', () => {
  const [editor, project, notices] = [useEditor(), useProject(), useNotices()];

  function inferFor(frame: OpenFrame): Infer {
    return (view, hints) =>
      call('refine', { ...frame.address, hints, view: sameSize(view, frame.colour) ? undefined : view });
  }

  /** `ask` gives a function that writes the answer. That is dropped if the user has edited by hand since they asked. */
  function request(
    origin: Origin,
    ifUnchanged: string,
    ask: (frame: OpenFrame) => Promise<() => void>,
  ): Promise<unknown> {
    const { frame } = editor;
    if (!frame) return Promise.resolve();
    const edits = frame.manualEdits;
    frame.status.busy++;
    const answer = async (): Promise<void> => {
      const write = await ask(frame);
      if (frame.manualEdits !== edits || frame.editor.isEditing) return;
      write();
      if (!editor.commit(frame, origin)) notices.tell(ifUnchanged);
    };
    return (frame.modelWork = frame.modelWork
      .then(answer)
      .catch(notices.fail)
      .finally(() => frame.status.busy--));
  }

  return {
    mark: (mark: Mark, view: Box) =>
      request('edited', 'Nothing changed: the mask already agrees there, or it was drawn by hand', async (frame) => {
        const region = await correct(frame, frame.editor, mark, view, inferFor(frame));
        return () => {
          frame.editor.paint(region, Number(mark.adds));
          frame.editor.marks = [...frame.editor.marks, mark];
        };
      }),

    box: (box: Box) =>
      request('edited', 'Nothing new stands out in that box', async (frame) => {
        const region = await objectInBox(frame, frame.editor, box, inferFor(frame));
        return () => frame.editor.paint(region, 1);
      }),

    autoMask: (useDepth = true) =>
      request('model', 'This is the auto-mask already', async (frame) => {
        const prediction = await call('predict', { ...frame.address, urgency: 'now', useDepth });
        return () => {
          Object.assign(frame.status, { prediction, threshold: DEFAULT_THRESHOLD });
          frame.editor.replace(threshold(prediction.saliency), true);
        };
      }),

    carryOver: () =>
      request('model', 'That gives the same mask', async (frame) => {
        const before = project.frames[project.frames.findIndex(({ key }) => key === frame.key) - 1];
        const previous = before && (await editor.load(before));
        if (!previous?.status.origin) throw new Error('The frame before has no mask');
        const mask = await carryOver(frame, previous.editor.mask, inferFor(frame));
        return () => frame.editor.replace(mask, true);
      }),

    restore: (revision: number, origin: Origin) =>
      request(origin, 'This is that version already', async (frame) => {
        const mask = await call('acceptedVersion', { ...frame.address, revision });
        return () => frame.editor.replace(mask, true);
      }),
  };
});
