const STEPS: Record<string, number> = {
  ArrowUp: -1,
  ArrowLeft: -1,
  ArrowDown: 1,
  ArrowRight: 1,
  PageUp: -10,
  PageDown: 10,
  Home: -Infinity,
  End: Infinity,
};

/**
 * Makes a group of items one tab stop: arrow keys move among them and call `onMove`, and Enter or Space
 * clicks. The caller gives one item `tabindex="0"` and the others -1.
 */
export function rove(group: Element, selector: string, onMove?: (item: HTMLElement) => void): void {
  const items = (): HTMLElement[] => [...group.querySelectorAll<HTMLElement>(selector)];
  // SVG elements become tab stops themselves if they listen for focus, so callers pass an HTML one.
  group.addEventListener('focusin', ({ target }) => {
    if (!(target as Element).matches(selector)) return;
    for (const item of items()) item.tabIndex = item === target ? 0 : -1;
  });
  group.addEventListener('keydown', (event) => {
    const { key, altKey, ctrlKey, metaKey } = event as KeyboardEvent;
    const item = event.target as HTMLElement;
    if (!item.matches(selector) || altKey || ctrlKey || metaKey) return;
    if (key === 'Enter' || key === ' ') {
      event.preventDefault();
      item.dispatchEvent(new MouseEvent('click', { bubbles: true }));
    } else if (key in STEPS) {
      event.preventDefault();
      const all = items();
      const next = all[Math.min(Math.max(all.indexOf(item) + STEPS[key], 0), all.length - 1)];
      next.focus();
      onMove?.(next);
    }
  });
}
