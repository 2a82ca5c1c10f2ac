/** Brings an item to the middle of its pane. Unlike `scrollIntoView`, it leaves the page where it is. */
export function centre(
  pane: HTMLElement,
  item: Element | null | undefined,
  when: 'always' | 'if hidden',
): void {
  if (!item) return;
  const [room, box] = [pane.getBoundingClientRect(), item.getBoundingClientRect()];
  const isInView = box.top >= room.top && box.bottom <= room.bottom;
  if (when === 'always' || !isInView) pane.scrollTop += (box.top + box.bottom - room.top - room.bottom) / 2;
  if (box.width < room.width && (when === 'always' || box.left < room.left || box.right > room.right)) {
    pane.scrollLeft += (box.left + box.right - room.left - room.right) / 2;
  }
}

export function panByDragging(pane: HTMLElement): void {
  pane.addEventListener('pointermove', ({ buttons, pointerType, target, movementX, movementY }) => {
    // Touch pans by itself, and the pane itself is the target on its scroll bars.
    if (buttons === 1 && pointerType === 'mouse' && target !== pane) pane.scrollBy(-movementX, -movementY);
  });
}
