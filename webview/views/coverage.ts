import type { FileCoverage, FunctionCoverage } from '../../src/analysis/coverage';
import { type Figures, PATH_SHARE } from '../../src/analysis/figures';
import { type Child, fill, h } from '../dom';
import { focusOnUnit } from '../function/focus';
import { link, type Matcher, Pager, searchBox } from '../parts/controls';
import { ratioCell, SHOWN_MEASURES } from '../parts/marks';
import { addressOf } from '../report';
import type { Section, SectionContext } from '../section';

const PAGE_SIZE = 150;
/** A project this small opens with all its functions in view. */
const FEW_FUNCTIONS = 60;

type Column = 'name' | (typeof SHOWN_MEASURES)[number]['measure'];
type Row = FileCoverage | FunctionCoverage;

const collator = new Intl.Collator(undefined, { numeric: true });

export function coverageSection(context: SectionContext): Section {
  return { id: 'coverage', title: 'Coverage', render: (container) => new CoverageTable(context, container) };
}

/** The project, its files, and under each file its functions. */
class CoverageTable {
  private readonly body = h('tbody');
  private readonly pager = new Pager(this.body, PAGE_SIZE);
  private readonly heads = new Map<Column, HTMLElement>();
  private readonly functionsOf = new Map<FileCoverage, FunctionCoverage[]>();
  /** Files that the user opened or closed since the last search. */
  private readonly toggled = new Set<FileCoverage>();
  private sort?: { column: Column; direction: 1 | -1 };
  private matches?: Matcher;

  constructor(
    private readonly context: SectionContext,
    container: HTMLElement,
  ) {
    const { coverage, comparison } = context.report.model;
    const { files, functions, total, pathless } = coverage;
    for (const file of files) this.functionsOf.set(file, []);
    for (const each of functions) this.functionsOf.get(files[each.fileIndex])!.push(each);

    for (const { measure, title } of [
      { measure: 'name', title: 'File or function' } as const,
      ...SHOWN_MEASURES,
    ]) {
      const button = h('button.sort', { click: () => this.sortBy(measure) }, title);
      this.heads.set(measure, h('th', { scope: 'col' }, button));
    }
    const search = searchBox('Find a function or file', (matches) => {
      this.matches = matches;
      this.toggled.clear();
      this.update();
    });
    const isCapped = functions.some(({ paths }) => paths.total > PATH_SHARE);
    const hints = [
      pathless && 'This coverage was imported, so it has no paths.',
      !pathless && 'A path is one way through a function, or once round one of its loops.',
      isCapped && `One function adds at most ${PATH_SHARE} paths to the figure of its file and the project.`,
      !comparison &&
        !pathless &&
        'With a second set of inputs, or a failing input, this report also shows where they part ways.',
    ];
    fill(
      container,
      h('div.toolbar', {}, search, h('span.hint', {}, hints.filter(Boolean).join(' '))),
      h(
        'table.data.coverage',
        {},
        h('thead', {}, h('tr', {}, [...this.heads.values()])),
        h('tbody', {}, row('tr.total', 'Project', total)),
        this.body,
      ),
      this.pager.footer,
    );
    this.update();
  }

  private sortBy(column: Column): void {
    const direction = this.sort?.column === column && this.sort.direction === 1 ? -1 : 1;
    this.sort = { column, direction };
    for (const [each, head] of this.heads) {
      head.ariaSort = each !== column ? null : direction === 1 ? 'ascending' : 'descending';
    }
    this.update();
  }

  /** Unsorted, files go by name and functions by line. What has nothing to cover comes last either way. */
  private sorted<Item extends Row>(items: Item[]): Item[] {
    const name = (item: Row): string => ('name' in item ? item.name : item.file);
    const line = (item: Row): number => ('line' in item ? item.line : 0);
    const { sort } = this;
    return items.toSorted((a, b) => {
      if (!sort) return collator.compare(a.file, b.file) || line(a) - line(b);
      if (sort.column === 'name') return sort.direction * collator.compare(name(a), name(b));
      const [x, y] = [a[sort.column], b[sort.column]];
      if (x.total === 0 || y.total === 0) return y.total - x.total;
      return sort.direction * (x.covered / x.total - y.covered / y.total) || y.total - x.total;
    });
  }

  private *rows(): Generator<() => HTMLElement> {
    const { matches } = this;
    const { files, functions } = this.context.report.model.coverage;
    const startsOpen = matches !== undefined || functions.length <= FEW_FUNCTIONS || files.length === 1;
    for (const file of this.sorted(files)) {
      const inside = this.functionsOf
        .get(file)!
        .filter(({ name }) => matches?.(`${name} ${file.file}`) ?? true);
      if (inside.length === 0 && matches?.(file.file) === false) continue;
      const isOpen = startsOpen !== this.toggled.has(file);
      yield () => this.fileRow(file, isOpen);
      if (isOpen) for (const each of this.sorted(inside)) yield () => this.functionRow(each);
    }
  }

  private update(atLeast = 0): void {
    this.pager.show(this.rows(), (make) => make(), atLeast);
  }

  private fileRow(file: FileCoverage, isOpen: boolean): HTMLElement {
    const toggle = (): void => {
      const position = [...this.body.children].indexOf(element);
      if (!this.toggled.delete(file)) this.toggled.add(file);
      this.update(Math.max(this.body.children.length, position + PAGE_SIZE));
      this.body.children[position].querySelector('button')!.focus();
    };
    const button = h('button.disclosure', { 'aria-expanded': String(isOpen), click: toggle }, file.file);
    const element = row('tr.file', button, file);
    return element;
  }

  private functionRow(figures: FunctionCoverage): HTMLElement {
    const { report, open } = this.context;
    const { name, line, cut, calls, kind } = figures;
    const title = [
      link(name, () => open(focusOnUnit(report, addressOf(figures)))),
      h('span.hint', {}, ` line ${line} `),
      kind === 'function' && calls === 0 && h('span.badge', {}, 'never called'),
      cut && h('span.badge', { title: 'Too many paths to number whole' }, 'paths in pieces'),
    ];
    return row('tr.function-row', title, figures);
  }
}

function row(selector: string, title: Child, figures: Figures): HTMLElement {
  const cells = SHOWN_MEASURES.map(({ measure }) => ratioCell(figures[measure]));
  return h(selector, {}, h('th', { scope: 'row' }, title), cells);
}
