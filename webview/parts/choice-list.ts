import { type Child, h } from '../dom';
import type { Focus } from '../function/focus';
import type { FunctionView } from '../function/view';
import { Pager } from './controls';
import { rove } from './keys';

const PAGE_SIZE = 40;

export interface ChoiceListOptions<Item> {
  label: string;
  /** Goes above the list. */
  intro: Child;
  /** Goes below it. */
  outro?: Child;
  row(item: Item): Child;
  focus(item: Item): Focus;
  whenEmpty?: string;
}

/** A list on one side, and on the other the function that the chosen item is about. */
export class ChoiceList<Item> {
  readonly element: HTMLElement;
  chosen?: Item;
  private readonly pager: Pager;
  private readonly rows = new Map<Item, HTMLElement>();

  constructor(
    private readonly view: FunctionView,
    private readonly options: ChoiceListOptions<Item>,
  ) {
    const list = h('ul.choices', { role: 'listbox', 'aria-label': options.label });
    this.pager = new Pager(list, PAGE_SIZE, options.whenEmpty);
    rove(list, '[role=option]', (row) => row.click());
    this.element = h(
      'div.split',
      {},
      h('div.master', {}, h('div.intro', {}, options.intro), list, this.pager.footer, options.outro),
      h('div.detail', {}, view.element),
    );
  }

  /** Call it once `element` is in the page, since the graph is fitted to its room. */
  show(items: Iterable<Item>): void {
    this.rows.clear();
    this.pager.show(items, (item) => {
      const click = (): void => {
        this.choose(item);
        this.view.showInEditor();
      };
      const row = h('li', { role: 'option', tabindex: -1, click }, this.options.row(item));
      this.rows.set(item, row);
      return row;
    });
    const [first] = this.rows.keys();
    this.view.element.hidden = first === undefined;
    if (first !== undefined) this.choose(first);
  }

  choose(item: Item): void {
    while (!this.rows.has(item)) if (!this.pager.more()) return;
    for (const [each, row] of this.rows) {
      row.ariaSelected = String(each === item);
      row.tabIndex = each === item ? 0 : -1;
    }
    if (this.chosen !== undefined) this.rows.get(item)!.scrollIntoView({ block: 'nearest' });
    this.chosen = item;
    this.view.show(this.options.focus(item));
  }
}
