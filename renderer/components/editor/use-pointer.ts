import { ref } from 'vue';
import type { Ref } from 'vue';
import type { ScreenPoint } from '../../canvas/viewport';
import { usePreferences } from '../../stores/preferences';
import { useStage } from '../../stores/stage';
import type { Pointer } from '../../tools/tool';

const [MIDDLE_BUTTON, RIGHT_BUTTONS, PEN_ERASER] = [1, 2, 32];

/** A wheel moves in whole notches along one axis. A trackpad sends many small steps. */
function isMouseWheel(event: WheelEvent): boolean {
  return event.deltaMode !== 0 || (event.deltaX === 0 && Math.abs(event.deltaY) >= 50);
}

/** Turns a pane's pointer, pen and trackpad events into gestures, pans and zooms. */
export function usePointer(): { panning: Ref<boolean>; handlers: Record<string, (event: never) => void> } {
  const [stage, preferences] = [useStage(), usePreferences()];
  const panning = ref(false);
  let last: ScreenPoint = { left: 0, top: 0 };
  let scrolledAt = -Infinity;

  function placeOf(event: MouseEvent, pane: EventTarget | null): ScreenPoint {
    const { left, top } = (pane as HTMLElement).getBoundingClientRect();
    return { left: event.clientX - left, top: event.clientY - top };
  }

  function pointerOf(event: PointerEvent, pane = event.currentTarget): Pointer {
    const removes = (event.buttons & (RIGHT_BUTTONS | PEN_ERASER)) !== 0 || event.altKey;
    const pressure = event.pointerType === 'pen' && event.buttons ? event.pressure : 1;
    return {
      at: stage.viewport.toImage(placeOf(event, pane)),
      adds: removes === preferences.swapped,
      shift: event.shiftKey,
      pressure,
    };
  }

  function stop(): void {
    if (!panning.value) stage.release();
    panning.value = false;
  }

  const handlers = {
    pointerdown(event: PointerEvent): void {
      if (!event.isPrimary) return;
      (event.currentTarget as HTMLElement).setPointerCapture(event.pointerId);
      last = placeOf(event, event.currentTarget);
      panning.value = stage.spaceHeld || event.button === MIDDLE_BUTTON;
      if (!panning.value) stage.press(pointerOf(event));
    },
    pointermove(event: PointerEvent): void {
      if (!event.isPrimary) return;
      const place = placeOf(event, event.currentTarget);
      if (panning.value) stage.changeView((viewport) => viewport.panBy(place.left - last.left, place.top - last.top));
      last = place;
      const between = stage.active ? (event.getCoalescedEvents?.().slice(0, -1) ?? []) : [];
      if (!panning.value) for (const sample of [...between, event]) stage.move(pointerOf(sample, event.currentTarget));
    },
    pointerup: stop,
    pointercancel: stop,
    pointerleave: (): void => stage.move(undefined),
    contextmenu: (event: Event): void => event.preventDefault(),
    wheel(event: WheelEvent): void {
      event.preventDefault();
      const about = placeOf(event, event.currentTarget);
      // A fast swipe can look like a wheel, so a scroll stays a scroll until it has rested.
      const zooms = event.ctrlKey || event.metaKey || (isMouseWheel(event) && event.timeStamp - scrolledAt > 200);
      if (!zooms) scrolledAt = event.timeStamp;
      const factor = isMouseWheel(event) ? 1.25 ** -Math.sign(event.deltaY) : Math.exp(-event.deltaY / 100);
      stage.changeView((viewport) =>
        zooms ? viewport.zoomBy(factor, about) : viewport.panBy(-event.deltaX, -event.deltaY),
      );
    },
  };
  return { panning, handlers };
}
