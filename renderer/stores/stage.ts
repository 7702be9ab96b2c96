import { useDebounceFn } from '@vueuse/core';
import { defineStore } from 'pinia';
import { markRaw, ref, shallowRef, watch } from 'vue';
import { sameSize } from '../../core/raster';
import type { Sketch } from '../canvas/sketch';
import { Viewport } from '../canvas/viewport';
import type { OpenFrame } from '../editing/open-frame';
import { call } from '../service/client';
import { brush } from '../tools/brush';
import { lassoTool, polygonTool } from '../tools/outline';
import { fillTool, rangeTool, wandTool } from '../tools/selection';
import { smartTool } from '../tools/smart';
import type { Gesture, Pointer, Tool, ToolContext, ToolName } from '../tools/tool';
import { useAssistant } from './assistant';
import { useEditor } from './editor';
import { usePreferences } from './preferences';

const TOOLS: Record<ToolName, Tool> = {
  smart: smartTool,
  brush: brush(false),
  eraser: brush(true),
  wand: wandTool,
  range: rangeTool,
  polygon: polygonTool,
  lasso: lassoTool,
  fill: fillTool,
};

/** What all panes share: the viewport, the pointer, and the gesture under way. */
export const useStage = defineStore('stage', () => {
  const [editor, assistant, preferences] = [useEditor(), useAssistant(), usePreferences()];
  const viewport = markRaw(new Viewport());
  const viewVersion = ref(0);
  const pointer = shallowRef<Pointer>();
  const active = shallowRef<{ gesture: Gesture; frame: OpenFrame; held: boolean }>();
  const spaceHeld = ref(false);

  function contextOf(frame: OpenFrame): ToolContext {
    return {
      frame,
      viewport,
      settings: preferences,
      smartMark: (mark) => void assistant.mark(mark, viewport.clickView()),
      smartBox: (box) => void assistant.box(box),
    };
  }

  function finish(): void {
    const frame = active.value?.frame;
    active.value = undefined;
    if (frame && editor.commit(frame)) frame.manualEdits++;
  }

  /** Starts a gesture that did not begin on a pane, such as a drag on the histogram. */
  function begin(gesture: Gesture, frame: OpenFrame): void {
    active.value = { gesture, frame, held: true };
  }

  function press(pressed: Pointer): void {
    pointer.value = pressed;
    if (active.value) return void (active.value.gesture.press?.(pressed) && finish());
    const { frame } = editor;
    if (!frame) return;
    preferences.showsMask = true;
    begin(TOOLS[preferences.tool].begin(pressed, contextOf(frame)), frame);
  }

  function move(moved: Pointer | undefined): void {
    pointer.value = moved;
    if (moved) active.value?.gesture.move?.(moved);
  }

  function release(): void {
    if (!active.value) return;
    active.value.held = false;
    if (active.value.gesture.release()) finish();
  }

  function cancel(): void {
    active.value?.gesture.abandon?.();
    active.value?.frame.editor.cancel();
    active.value = undefined;
  }

  function confirm(): void {
    if (!active.value?.gesture.confirm) return;
    active.value.gesture.confirm();
    finish();
  }

  /** Leaving in the middle of a stroke keeps what was drawn. An unfinished polygon is dropped. */
  function interrupt(): void {
    if (active.value?.held && active.value.frame.editor.isEditing) release();
    cancel();
  }

  function drawGuides(sketch: Sketch): void {
    const { frame } = editor;
    if (!frame) return;
    if (preferences.tool === 'smart' && preferences.showsMask)
      for (const { points, adds } of frame.editor.marks) sketch.dot(points[0], adds);
    active.value?.gesture.draw?.(sketch);
    if (pointer.value && !spaceHeld.value)
      TOOLS[preferences.tool].drawCursor?.(sketch, pointer.value, contextOf(frame));
  }

  const prepareZoomedClicks = useDebounceFn(() => {
    const [{ frame }, view] = [editor, viewport.clickView()];
    if (frame && preferences.tool === 'smart' && !sameSize(view, frame.colour))
      call('prepareClicks', { ...frame.address, view }).catch(() => {});
  }, 120);

  function changeView(change: (viewport: Viewport) => void): void {
    change(viewport);
    viewVersion.value++;
    void prepareZoomedClicks();
  }

  watch(() => [editor.frame, preferences.tool, preferences.view], interrupt, { flush: 'sync' });

  return {
    viewport,
    viewVersion,
    pointer,
    active,
    spaceHeld,
    begin,
    press,
    move,
    release,
    cancel,
    confirm,
    drawGuides,
    changeView,
  };
});
