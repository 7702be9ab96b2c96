import * as icons from '@lucide/vue';
import type { Component } from 'vue';
import { supportPlane } from '../../core/editing/depth-selection';
import { fillHoles, grow, invert, removeSpecks, shrink, smooth } from '../../core/editing/morphology';
import { clamp, emptyMask, maskWhere } from '../../core/raster';
import type { Mask } from '../../core/raster';
import type { OpenFrame } from '../editing/open-frame';
import { call } from '../service/client';
import { useAssistant } from '../stores/assistant';
import { useEditor } from '../stores/editor';
import { useLauncher } from '../stores/launcher';
import { usePreferences } from '../stores/preferences';
import type { DialogName, LayoutName, ViewName } from '../stores/preferences';
import { needsReview, useProject } from '../stores/project';
import { useStage } from '../stores/stage';
import type { ToolName } from '../tools/tool';

export const GROUPS = ['Dataset', 'Review', 'Tools', 'Mask', 'View'] as const;
export const BRUSH_SIZES = { least: 1, most: 400 };

export interface Action {
  label: string;
  group: (typeof GROUPS)[number];
  icon: Component;
  /** `Ctrl` is also ⌘. */
  keys: string[];
  run(): unknown;
  enabled(): boolean;
  active?(): boolean;
  /** Whether holding the key repeats it. */
  repeats?: boolean;
}

const editing = (): boolean => usePreferences().view === 'edit' && useEditor().frame !== undefined;
const idle = (): boolean => editing() && !useStage().active;
const hasDepth = (): boolean => editing() && useEditor().frame?.depth !== undefined;
const hasFrames = (): boolean => useProject().frames.length > 0;
const browsing = (): boolean => hasFrames() && usePreferences().view === 'edit';

function action(
  group: Action['group'],
  label: string,
  icon: Component,
  keys: string[],
  run: Action['run'],
  more: Partial<Action> = {},
): Action {
  return { group, label, icon, keys, run, enabled: editing, ...more };
}

function tool(name: ToolName, label: string, icon: Component, key: string, enabled = editing): Action {
  return action('Tools', label, icon, [key], () => (usePreferences().tool = name), {
    enabled,
    active: () => usePreferences().tool === name,
  });
}

function operation(
  label: string,
  icon: Component,
  keys: string[],
  change: (mask: Mask, frame: OpenFrame) => Mask,
  enabled = idle,
): Action {
  return action('Mask', label, icon, keys, () => useEditor().transform(change), { enabled });
}

function layout(name: LayoutName, label: string, icon: Component, key: string): Action {
  return action('View', label, icon, [key], () => (usePreferences().layout = name), {
    enabled: browsing,
    active: () => usePreferences().layout === name,
  });
}

function page(name: ViewName, label: string, icon: Component, key: string): Action {
  return action('Dataset', label, icon, [key], () => (usePreferences().view = name), {
    enabled: hasFrames,
    active: () => usePreferences().view === name,
  });
}

function dialog(name: DialogName, label: string, icon: Component, keys: string[], enabled: () => boolean): Action {
  return action('Dataset', label, icon, keys, () => (usePreferences().dialog = name), { enabled });
}

function toggle(
  group: Action['group'],
  name: 'swapped' | 'stopsAtEdges' | 'showsMask' | 'fillsMask',
  label: string,
  icon: Component,
  key: string,
): Action {
  return action(group, label, icon, [key], () => (usePreferences()[name] = !usePreferences()[name]), {
    active: () => usePreferences()[name],
  });
}

function resizeBrush(direction: 1 | -1): void {
  const preferences = usePreferences();
  preferences.brushSize = clamp(
    preferences.brushSize + direction * Math.ceil(preferences.brushSize / 7),
    BRUSH_SIZES.least,
    BRUSH_SIZES.most,
  );
}

function withoutPlane(mask: Mask, { depth }: OpenFrame): Mask {
  const plane = depth && supportPlane(depth, mask);
  if (!plane) throw new Error('No table or floor stands out in this frame’s depth');
  return maskWhere(mask, (i) => mask.data[i] > plane.data[i]);
}

const inState = (state: string) => (): boolean => useEditor().frame?.status.review.state === state;
const step =
  (...how: Parameters<ReturnType<typeof useProject>['following']>) =>
  (): void =>
    useEditor().goTo(useProject().following(...how));
const zoom = (factor: number) => (): void => useStage().changeView((viewport) => viewport.zoomBy(factor));

/** Every command, once. Keys, menus, buttons, tooltips and the sheet of keys all come from here. */
export const ACTIONS = {
  open: action('Dataset', 'Open folder…', icons.FolderOpen, ['Ctrl+O'], () => useLauncher().choose(), {
    enabled: () => true,
  }),
  close: action('Dataset', 'Close folder', icons.FolderX, [], () => useLauncher().close(), {
    enabled: () => useProject().view !== undefined,
  }),
  report: dialog('report', 'Dataset report', icons.ClipboardList, ['Ctrl+I'], () => useProject().view !== undefined),
  predictAll: action(
    'Dataset',
    'Auto-mask folder',
    icons.Layers,
    ['Ctrl+M'],
    () => call('predictAll', { folder: useProject().folder }),
    { enabled: () => hasFrames() && !useProject().job('predict') },
  ),
  export: dialog('export', 'Export…', icons.Upload, ['Ctrl+E'], hasFrames),
  editPage: page('edit', 'Edit', icons.PenTool, 'Alt+1'),
  gridPage: page('grid', 'Grid', icons.LayoutGrid, 'Alt+2'),
  inspectPage: page('inspect', 'Inspect', icons.ChartLine, 'Alt+3'),
  tunePage: page('tune', 'Fine-tune', icons.GraduationCap, 'Alt+4'),
  keys: dialog('keys', 'Keyboard shortcuts', icons.Keyboard, ['?'], () => true),

  accept: action('Review', 'Accept and advance', icons.Check, ['Enter'], () =>
    useStage().active ? useStage().confirm() : useEditor().accept(),
  ),
  previous: action('Review', 'Previous frame', icons.ChevronLeft, ['A', 'ArrowLeft', 'ArrowUp'], step(-1), {
    enabled: browsing,
    repeats: true,
  }),
  next: action('Review', 'Next frame', icons.ChevronRight, ['D', 'ArrowRight', 'ArrowDown'], step(1), {
    enabled: browsing,
    repeats: true,
  }),
  nextUnreviewed: action('Review', 'Next unreviewed', icons.ChevronsRight, ['N'], step(1, needsReview, true), {
    enabled: browsing,
  }),
  flag: action('Review', 'Flag for later', icons.Flag, ['T'], () => useEditor().toggleState('flagged'), {
    enabled: idle,
    active: inState('flagged'),
  }),
  exclude: action('Review', 'Exclude', icons.Ban, ['Shift+X'], () => useEditor().toggleState('excluded'), {
    enabled: idle,
    active: inState('excluded'),
  }),

  smart: tool('smart', 'Smart click', icons.MousePointerClick, 'Q'),
  brush: tool('brush', 'Brush', icons.Brush, 'B'),
  eraser: tool('eraser', 'Eraser', icons.Eraser, 'E'),
  wand: tool('wand', 'Depth wand', icons.Wand, 'W', hasDepth),
  range: tool('range', 'Depth range', icons.ChartColumn, 'R', hasDepth),
  polygon: tool('polygon', 'Polygon', icons.Pentagon, 'P'),
  lasso: tool('lasso', 'Lasso', icons.Lasso, 'L'),
  fill: tool('fill', 'Fill', icons.PaintBucket, 'G'),
  swap: toggle('Tools', 'swapped', 'Swap add and remove', icons.ArrowLeftRight, 'X'),
  stopAtEdges: toggle('Tools', 'stopsAtEdges', 'Brush stops at edges', icons.Magnet, 'S'),
  smaller: action('Tools', 'Smaller brush', icons.Minus, ['['], () => resizeBrush(-1), { repeats: true }),
  larger: action('Tools', 'Larger brush', icons.Plus, [']'], () => resizeBrush(1), { repeats: true }),
  cancel: action('Tools', 'Cancel the stroke', icons.X, ['Escape'], () => useStage().cancel(), {
    enabled: () => useStage().active !== undefined,
  }),

  undo: action(
    'Mask',
    'Undo',
    icons.Undo2,
    ['Ctrl+Z'],
    () => (useStage().active ? useStage().cancel() : useEditor().travel('undo')),
    { enabled: () => editing() && (!idle() || useEditor().frame!.status.canUndo), repeats: true },
  ),
  redo: action('Mask', 'Redo', icons.Redo2, ['Ctrl+Shift+Z', 'Ctrl+Y'], () => useEditor().travel('redo'), {
    enabled: () => idle() && useEditor().frame!.status.canRedo,
    repeats: true,
  }),
  autoMask: action('Mask', 'Auto-mask', icons.Sparkles, ['M'], () => useAssistant().autoMask(), { enabled: idle }),
  withoutDepth: action(
    'Mask',
    'Auto-mask without depth',
    icons.Image,
    ['Shift+M'],
    () => useAssistant().autoMask(false),
    { enabled: () => idle() && hasDepth() },
  ),
  carryOver: action('Mask', 'Carry over the previous mask', icons.CopyPlus, ['C'], () => useAssistant().carryOver(), {
    enabled: idle,
  }),
  removePlane: operation('Remove table or floor', icons.Table2, ['Shift+P'], withoutPlane, () => idle() && hasDepth()),
  fillHoles: operation('Fill holes', icons.CircleDot, ['H'], (mask) => fillHoles(mask)),
  removeSpecks: operation('Remove specks', icons.BrushCleaning, ['K'], removeSpecks),
  grow: operation('Grow', icons.Expand, ['.'], (mask) => grow(mask, 1)),
  shrink: operation('Shrink', icons.Shrink, [','], (mask) => shrink(mask, 1)),
  smooth: operation('Smooth', icons.Spline, ['Shift+S'], (mask) =>
    smooth(mask, Math.ceil(Math.max(mask.width, mask.height) / 400)),
  ),
  invert: action('Mask', 'Invert', icons.Contrast, ['I'], () => useEditor().transform(invert, true), { enabled: idle }),
  clear: action('Mask', 'Clear', icons.Trash2, ['Delete', 'Backspace'], () => useEditor().transform(emptyMask, true), {
    enabled: idle,
  }),

  colourLayout: layout('colour', 'Colour', icons.Square, '1'),
  depthLayout: layout('depth', 'Depth', icons.Mountain, '2'),
  splitLayout: layout('split', 'Colour and depth', icons.Columns2, '3'),
  tripleLayout: layout('triple', 'Colour, depth and prediction', icons.Columns3, '4'),
  cloudLayout: layout('cloud', '3D point cloud', icons.Box, '5'),
  errorsLayout: layout('errors', 'Errors against ground truth', icons.Diff, '6'),
  whyLayout: layout('why', 'Why the network decided so', icons.ScanEye, '7'),
  showMask: toggle('View', 'showsMask', 'Show the mask', icons.Eye, 'V'),
  fillMask: toggle('View', 'fillsMask', 'Fill the mask', icons.Blend, 'O'),
  fit: action('View', 'Fit', icons.Maximize, ['F'], () => useStage().changeView((viewport) => viewport.fit())),
  actualSize: action('View', 'Actual size', icons.Scan, ['0'], () => zoom(1 / useStage().viewport.zoom)()),
  zoomIn: action('View', 'Zoom in', icons.ZoomIn, ['+', '='], zoom(1.5), { repeats: true }),
  zoomOut: action('View', 'Zoom out', icons.ZoomOut, ['-'], zoom(1 / 1.5), { repeats: true }),
} satisfies Record<string, Action>;
export type ActionName = keyof typeof ACTIONS;

export function actionsOf(group: Action['group']): Action[] {
  return Object.values(ACTIONS).filter((candidate) => candidate.group === group);
}
