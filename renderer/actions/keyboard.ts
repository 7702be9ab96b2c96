import { useEventListener } from '@vueuse/core';
import { useStage } from '../stores/stage';
import { ACTIONS } from './table';

const KEY_NAMES: Record<string, string> = {
  ArrowLeft: '←',
  ArrowRight: '→',
  ArrowUp: '↑',
  ArrowDown: '↓',
  Escape: 'Esc',
  Delete: 'Del',
  Backspace: '⌫',
};
const CONTROL_KEYS = /^( |Enter|Arrow)/;

export function displayKey(chord: string): string {
  return (
    KEY_NAMES[chord] ?? (navigator.userAgent.includes('Mac') ? chord.replace('Ctrl+', '⌘').replace('Alt+', '⌥') : chord)
  );
}

/** Digits, and letters on keyboards of other scripts, go by their place. Symbols already include their Shift or AltGr. */
function chordOf({ key, code, ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent): string {
  if (/^[[\]?+=]$/.test(key) && ctrlKey === altKey && !metaKey) return key;
  const byPlace = /^Digit(\d)$/.exec(code) ?? (/^[^\p{ASCII}]$/u.test(key) ? /^Key([A-Z])$/.exec(code) : null);
  const name = byPlace?.[1] ?? (key.length === 1 ? key.toUpperCase() : key);
  return [(ctrlKey || metaKey) && 'Ctrl', altKey && 'Alt', shiftKey && /^[A-Z]/.test(name) && 'Shift', name]
    .filter(Boolean)
    .join('+');
}

export function useKeyboard(): void {
  const stage = useStage();
  // A control that was clicked keeps the focus, but not the keys: Enter still accepts the frame.
  let tabbed = false;
  useEventListener('pointerdown', () => (tabbed = false), { capture: true });

  const onKeyDown = async (event: KeyboardEvent): Promise<void> => {
    if (event.key === 'Tab') tabbed = true;
    const target = event.target as HTMLElement;
    if (document.querySelector('[role=dialog], [role=menu]')) return;
    if (target.matches('input[type=text], input[type=search]')) return void (event.key === 'Escape' && target.blur());
    if (tabbed && target !== document.body && CONTROL_KEYS.test(event.key)) return;
    const chord = chordOf(event);
    const action = Object.values(ACTIONS).find((candidate) => candidate.keys.includes(chord) && candidate.enabled());
    if (event.key === ' ' && ACTIONS.fit.enabled()) stage.spaceHeld = true;
    else if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    if (!event.repeat || action?.repeats) await action?.run();
  };
  useEventListener('keydown', onKeyDown, { capture: true });
  useEventListener('keyup', (event) => {
    if (event.key !== ' ' || !stage.spaceHeld) return;
    event.preventDefault();
    stage.spaceHeld = false;
  });
  useEventListener('blur', () => (stage.spaceHeld = false));
}
