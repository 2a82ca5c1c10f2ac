import { type Child, fill, h } from '../dom';

export function link(text: Child, click: () => void, title?: string): HTMLElement {
  return h('button.link', { click, title }, text);
}

export function checkbox(label: string, change: (checked: boolean) => void): HTMLElement {
  const input = h('input', { type: 'checkbox', change: () => change(input.checked) }) as HTMLInputElement;
  return h('label', {}, input, label);
}

/** True when the text holds every word that was typed, in any case. */
export type Matcher = (text: string) => boolean;

/** `change` gets no matcher while the box is empty. */
export function searchBox(label: string, change: (matches: Matcher | undefined) => void): HTMLElement {
  const input = ({ target }: Event): void => {
    const words = (target as HTMLInputElement).value.toLowerCase().match(/\S+/g);
    change(words ? (text) => words.every((word) => text.toLowerCase().includes(word)) : undefined);
  };
  return h('input', { type: 'search', placeholder: label, 'aria-label': label, input });
}

/** A list of any length costs what its first page costs: rows are made only when they are shown. */
export class Pager {
  /** Goes after the list: its "more" button, or what it says when the list is empty. */
  readonly footer = h('div.more');
  private rest: Iterator<Child> = [].values();
  private next?: IteratorResult<Child>;

  constructor(
    private readonly list: HTMLElement,
    private readonly pageSize: number,
    private readonly whenEmpty = 'Nothing matches.',
  ) {}

  show<Item>(items: Iterable<Item>, row: (item: Item) => Child, atLeast = 0): void {
    this.rest = (function* () {
      for (const item of items) yield row(item);
    })();
    this.next = this.rest.next();
    fill(this.list);
    if (this.next.done) fill(this.footer, h('p.empty', {}, this.whenEmpty));
    else this.more(Math.max(atLeast, this.pageSize));
  }

  /** Returns false when there was no more. */
  more(count = this.pageSize): boolean {
    const rows: Child[] = [];
    for (; rows.length < count && !this.next!.done; this.next = this.rest.next()) rows.push(this.next!.value);
    this.list.append(...h('div', {}, rows).childNodes);
    if (this.next!.done) fill(this.footer);
    else if (!this.footer.querySelector('button')) {
      fill(this.footer, h('button.plain', { click: () => this.more() }, 'Show more'));
    }
    return rows.length > 0;
  }
}
