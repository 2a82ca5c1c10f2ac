/** Elements are built from nodes and text, never from markup, so that users' text stays text. */
export type Child = Node | string | false | null | undefined | Child[];

/** Attributes; a function is a listener for the event of that name. */
export type Attributes = Record<string, string | number | boolean | undefined | ((event: never) => void)>;

/** `h('td.number', { title }, text)` makes a `td` of the class `number`. */
export function h(selector: string, attributes: Attributes = {}, ...children: Child[]): HTMLElement {
  const [tag, ...classes] = selector.split('.');
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') element.addEventListener(name, value as EventListener);
    else if (value !== undefined && value !== false) element.setAttribute(name, String(value));
  }
  element.classList.add(...classes);
  fill(element, children);
  return element;
}

/** Replaces what an element holds. */
export function fill(element: Element, ...children: Child[]): void {
  const fragment = document.createDocumentFragment();
  const add = (child: Child): void => {
    if (Array.isArray(child)) child.forEach(add);
    else if (child) fragment.append(child);
  };
  add(children);
  element.replaceChildren(fragment);
}

/** For what is costly to make, and may lie far down the page. */
export function onceInView(make: () => Child): HTMLElement {
  const element = h('div');
  const observer = new IntersectionObserver((entries) => {
    if (!entries.some(({ isIntersecting }) => isIntersecting)) return;
    observer.disconnect();
    fill(element, make());
  });
  observer.observe(element);
  return element;
}
