import { formatCount } from '../../src/analysis/figures';
import { h } from '../dom';
import type { Section } from '../section';
import { rove } from './keys';

export class Tabs {
  readonly list = h('nav.tabs', { role: 'tablist', 'aria-label': 'Views' });
  readonly panels = h('main');
  current = '';
  private readonly tabs = new Map<string, { section: Section; tab: HTMLElement; panel: HTMLElement }>();
  private readonly rendered = new Set<string>();

  constructor(
    sections: Section[],
    private readonly onShow: (id: string) => void,
  ) {
    for (const section of sections) {
      const { id, title, count } = section;
      const tab = h(
        'button',
        { role: 'tab', id: `tab-${id}`, 'aria-controls': `panel-${id}`, click: () => this.show(id) },
        title,
        count !== undefined && [' ', h('span.count', {}, formatCount(count))],
      );
      const panel = h('section.panel', {
        role: 'tabpanel',
        id: `panel-${id}`,
        'aria-labelledby': tab.id,
        hidden: true,
      });
      this.tabs.set(id, { section, tab, panel });
      this.list.append(tab);
      this.panels.append(panel);
    }
    rove(this.list, '[role=tab]:not([hidden])', (tab) => tab.click());
  }

  setHidden(id: string, hidden: boolean): void {
    this.tabs.get(id)!.tab.hidden = hidden;
  }

  /** Does nothing for a tab that this profile lacks. */
  show(id: string): void {
    const shown = this.tabs.get(id);
    if (!shown || shown.tab.hidden) return;
    for (const { tab, panel } of this.tabs.values()) {
      panel.hidden = tab !== shown.tab;
      tab.ariaSelected = String(!panel.hidden);
      tab.tabIndex = panel.hidden ? -1 : 0;
    }
    this.current = id;
    this.onShow(id);
    if (this.rendered.has(id)) return;
    this.rendered.add(id);
    shown.section.render(shown.panel);
  }
}
