import { counted } from '../../src/analysis/words';
import type { Span } from '../../src/common/lines';
import { type Child, fill, h } from '../dom';
import { editor } from '../host';
import { link } from '../parts/controls';
import { ratioText, SHOWN_MEASURES } from '../parts/marks';
import { keyOf, type Report, type UnitAddress } from '../report';
import type { Focus } from './focus';
import { GraphPane } from './graph';
import { pathLists } from './path-lists';
import { SourcePane } from './source';

/** One function: its graph beside its source, each marking what is chosen in the other, and its paths. */
export class FunctionView {
  readonly element = h('article.function', { tabindex: -1 });
  focus?: Focus;
  private readonly top = h('div');
  private readonly lists = h('div.path-lists');
  private graph?: GraphPane;
  private source?: SourcePane;
  private drawnWidth = 0;

  constructor(private readonly report: Report) {
    this.element.append(this.top, this.lists);
    // A page that was drawn while hidden, or in another size, has the deciding line out of view.
    new ResizeObserver(() => {
      const width = this.element.clientWidth;
      if (width > 0 && Math.abs(width - this.drawnWidth) > width / 4)
        requestAnimationFrame(() => this.draw());
    }).observe(this.element);
  }

  shows(address: UnitAddress): boolean {
    return this.focus !== undefined && keyOf(this.focus) === keyOf(address);
  }

  show(focus: Focus): void {
    const choose = (chosen: Focus): void => {
      this.show(chosen);
      this.showInEditor();
      this.top.scrollIntoView({ block: 'nearest' });
    };
    // The lists stay while the function does, and with them the keyboard's place.
    if (!this.shows(focus)) fill(this.lists, pathLists(this.report, focus, choose));
    this.focus = focus;
    const lit = focus.paths[0]?.number;
    for (const row of this.lists.querySelectorAll<HTMLElement>('[data-number]')) {
      row.ariaCurrent = String(Number(row.dataset.number) === lit);
    }

    const graph = (this.graph = new GraphPane(this.report, focus, (span) => {
      source.mark(span.start);
      this.openSource(span);
    }));
    const source = (this.source = new SourcePane(this.report, focus, (span) => {
      graph.mark(span);
      this.openSource(span);
    }));
    const panes = h('div.panes', {}, graph.element, source.element);
    fill(this.top, this.heading(focus), focus.lead, this.cautions(focus), panes);
    this.draw();
  }

  private draw(): void {
    this.drawnWidth = this.element.clientWidth;
    this.graph?.draw();
    this.source?.draw();
  }

  markOffset(offset: number): void {
    const { lines } = this.report.code(this.focus!);
    const line = lines.lineAt(offset);
    const start = lines.offsetAt({ line, column: 0 });
    this.graph!.mark({ start, end: start + lines.lineText(line).length }, offset);
    this.source!.mark(offset);
  }

  reveal(span: Span): void {
    this.markOffset(span.start);
    this.openSource(span);
  }

  /** Only for what the user chose here: a page that opens must not move the editor. */
  showInEditor(): void {
    const { file, unit, paths, flag } = this.focus!;
    if (paths[0]) editor?.postMessage({ type: 'selectPath', file, unit, number: paths[0].number });
    if (flag || !paths[0]) this.openSource(flag?.span ?? this.report.code(this.focus!).unit.nameSpan);
  }

  private openSource({ start, end }: Span): void {
    editor?.postMessage({ type: 'openSource', file: this.focus!.file, start, end });
  }

  private heading(focus: Focus): HTMLElement {
    const { unit, lines } = this.report.code(focus);
    const span = focus.flag?.span ?? unit.nameSpan;
    const place = `${this.report.model.files[focus.file]}:${lines.lineAt(span.start)}`;
    const figures = this.report.figures(focus);
    const facts = figures && [
      unit.kind === 'function' && (figures.calls === 0 ? 'never called' : counted(figures.calls, 'call')),
      ...SHOWN_MEASURES.map(
        ({ measure }) => figures[measure].total > 0 && `${ratioText(figures[measure])} ${measure}`,
      ),
    ];
    return h(
      'div.function-heading',
      {},
      h('h2', {}, unit.name),
      link(place, () => this.reveal(span)),
      h('span.hint', {}, facts?.filter(Boolean).join(' · ')),
    );
  }

  private cautions(focus: Focus): Child {
    const caution = (text: string): HTMLElement => h('p.notes', { role: 'note' }, text);
    if (this.report.model.coverage.pathless) {
      return caution(
        'This coverage was imported: it says which statements and branches ran, but has no paths.',
      );
    }
    return (
      this.report.figures(focus)?.cut &&
      caution('This function has too many paths to number whole, so each path shown is a piece of one.')
    );
  }
}
