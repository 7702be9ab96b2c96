import { defineStore } from 'pinia';
import { ref } from 'vue';
import type { ToolName } from '../tools/tool';

export type PaneKind = 'colour' | 'depth' | 'prediction' | 'errors' | 'cloud' | 'why';
export const LAYOUTS = {
  colour: ['colour'],
  depth: ['depth'],
  split: ['colour', 'depth'],
  triple: ['colour', 'depth', 'prediction', 'errors'],
  cloud: ['colour', 'cloud'],
  errors: ['colour', 'errors'],
  why: ['colour', 'why'],
} satisfies Record<string, PaneKind[]>;
export type LayoutName = keyof typeof LAYOUTS;
export type ViewName = 'edit' | 'grid' | 'inspect' | 'tune';
export type DialogName = 'export' | 'report' | 'keys';

/** How the window is arranged and how the tools are set. */
export const usePreferences = defineStore('preferences', () => ({
  view: ref<ViewName>('edit'),
  dialog: ref<DialogName>(),
  layout: ref<LayoutName>('colour'),
  tool: ref<ToolName>('smart'),
  /** Tools remove with the left button and add with the right. */
  swapped: ref(false),
  brushSize: ref(24),
  stopsAtEdges: ref(false),
  edgeTolerance: ref(0.35),
  autoMask: ref(true),
  showsMask: ref(true),
  fillOpacity: ref(0.4),
  fillsMask: ref(true),
  depthBlend: ref(0),
}));
export type Preferences = ReturnType<typeof usePreferences>;
