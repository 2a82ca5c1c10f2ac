import { countUnit } from '../../src/analysis/counts';
import { stepOutcome, stepSpan } from '../../src/analysis/words';
import type { Span } from '../../src/common/lines';
import { pathsOf } from '../../src/graph/paths';
import { type Child, fill, h } from '../dom';
import { rove } from '../parts/keys';
import { GLYPHS, sideMark } from '../parts/marks';
import type { Code, Report } from '../report';
import type { Focus } from './focus';
import { centre } from './scroll';

/** How many lines are drawn on each side of the one in view, and how much of a minified line. */
const REACH = 150;
const LONGEST_LINE = 400;

const overlaps = (a: Span, b: Span): boolean => a.start < b.end && b.start < a.end;

/** The function's source, with the path lit, the rest dimmed, and each decision labelled. */
export class SourcePane {
  readonly element: HTMLElement;
  private readonly body = h('div.source', { role: 'listbox', 'aria-label': 'Source' });
  private readonly code: Code;
  /** For each shown path. */
  private readonly ranges: Span[][];
  private readonly neverRan: Span[];
  /** By the offset that they follow. */
  private readonly outcomes = new Map<number, HTMLElement[]>();
  private readonly rows = new Map<number, HTMLElement>();

  constructor(
    report: Report,
    private readonly focus: Focus,
    private readonly onChoose: (span: Span) => void,
  ) {
    const { unit } = (this.code = report.code(focus));
    const counts = countUnit(
      unit,
      report.idsIn(focus).map((id) => [report.pathAt(id).number, report.tally.runs[id]]),
    );
    this.neverRan = unit.statements.flatMap(({ start, headEnd }, index) =>
      report.hasCoverage && counts.statements[index] === 0 ? { start, end: headEnd } : [],
    );
    this.ranges = focus.paths.map(({ number }) => pathsOf(unit).ranges(number));
    this.labelDecisions();
    rove(this.body, '.line', (row) => row.click());
    const key = this.neverRan.length > 0 && h('span.hint', {}, h('span.never', {}, '✗'), ' never ran');
    this.element = h('div.pane', {}, h('div.pane-bar', {}, h('h3', {}, 'Source'), key), this.body);
  }

  draw(): void {
    const { flag } = this.focus;
    const line = this.code.lines.lineAt(
      flag?.span.start ?? this.ranges[0]?.[0]?.start ?? this.code.unit.start,
    );
    this.drawAround(line);
    centre(this.body, this.rows.get(line), 'always');
  }

  mark(offset: number): void {
    const line = this.code.lines.lineAt(offset);
    if (!this.rows.has(line)) this.drawAround(line);
    for (const [each, row] of this.rows) row.ariaSelected = String(each === line);
    centre(this.body, this.rows.get(line), 'if hidden');
  }

  /** The lit path's outcomes, and the other path's where they differ. */
  private labelDecisions(): void {
    const { unit } = this.code;
    const [lit, other] = this.focus.paths.map(({ number, tone }) => ({
      tone,
      steps: new Map(
        pathsOf(unit)
          .decode(number)
          .steps.map((step) => [JSON.stringify(stepSpan(unit, step)), step]),
      ),
    }));
    for (const [key, step] of lit?.steps ?? []) {
      const { end } = stepSpan(unit, step);
      const outcome = stepOutcome(unit, step);
      const rival = other?.steps.get(key);
      const instead = rival && stepOutcome(unit, rival);
      const labels = this.outcomes.get(end) ?? [];
      if (instead === outcome) labels.push(h('span.badge', {}, outcome));
      else labels.push(h(`span.badge.${lit.tone}`, {}, other && `${GLYPHS[lit.tone]} `, outcome));
      if (instead && instead !== outcome) {
        labels.push(h(`span.badge.${other.tone}`, {}, `${GLYPHS[other.tone]} ${instead}`));
      }
      this.outcomes.set(end, labels);
    }
  }

  private drawAround(middle: number): void {
    const { unit, lines } = this.code;
    const [top, bottom] = [lines.lineAt(unit.start), lines.lineAt(Math.max(unit.end - 1, unit.start))];
    const first = Math.max(Math.min(top, middle), middle - REACH);
    const last = Math.min(Math.max(bottom, middle), middle + REACH);
    const more = (text: string, line: number): HTMLElement => {
      const click = (): void => {
        this.drawAround(line);
        this.rows.get(line)!.focus();
      };
      return h('button.link', { click }, text);
    };
    this.rows.clear();
    for (let line = first; line <= last; line++) this.rows.set(line, this.row(line));
    this.rows.get(middle)!.tabIndex = 0;
    const rows = [
      first > top && more('Earlier lines', first),
      ...this.rows.values(),
      last < bottom && more('Later lines', last),
    ];
    fill(this.body, h(this.focus.paths[0] ? `div.lit.${this.focus.paths[0].tone}` : 'div', {}, rows));
  }

  private row(line: number): HTMLElement {
    const { lines, unit } = this.code;
    const { flag, paths } = this.focus;
    const start = lines.offsetAt({ line, column: 0 });
    const whole = { start, end: start + lines.lineText(line).length };
    const isFlagged = flag !== undefined && lines.lineAt(flag.span.start) === line;
    const anchor = isFlagged ? flag.span.start : Math.max(unit.start, start);
    const from = whole.end - start > LONGEST_LINE ? Math.max(start, anchor - LONGEST_LINE / 8) : start;
    const span = { start: from, end: Math.min(whole.end, from + LONGEST_LINE) };
    const click = (): void => {
      this.mark(start);
      this.onChoose(span);
    };
    const marks = paths.map((path, index) =>
      this.ranges[index].some((range) => overlaps(range, whole)) ? sideMark(path) : h('span.mark.none'),
    );
    const isMissed = this.neverRan.some((each) => each.start >= start && each.start < whole.end);
    return h(
      isFlagged ? 'div.line.flagged' : 'div.line',
      { role: 'option', tabindex: -1, 'data-line': line, click },
      h(
        'span.gutter',
        {},
        marks.reverse(),
        h('span.line-number', {}, isMissed && h('span.never', {}, '✗ '), `${line}`),
      ),
      h('span.text', {}, this.pieces(span, whole)),
    );
  }

  private pieces(line: Span, whole: Span): Child {
    const layers = Object.entries({
      ran: this.ranges[0] ?? [],
      missed: this.neverRan,
      flag: this.focus.flag ? [this.focus.flag.span] : [],
    }).map(([name, spans]) => ({ name, spans: spans.filter((span) => overlaps(span, line)) }));
    const text = this.code.source.slice(line.start, line.end);
    const indent = line.start + text.length - text.trimStart().length;
    const inner = [
      ...layers.flatMap(({ spans }) => spans.flatMap(({ start, end }) => [start, end])),
      ...this.outcomes.keys(),
    ];
    const cuts = [...new Set([indent, ...inner.filter((at) => at > indent && at < line.end), line.end])];
    cuts.sort((a, b) => a - b);
    const pieces = cuts.slice(1).map((end, index) => {
      const piece = { start: cuts[index], end };
      const names = layers.flatMap(({ name, spans }) =>
        spans.some((span) => overlaps(span, piece)) ? name : [],
      );
      return [
        h(['span', ...names].join('.'), {}, this.code.source.slice(piece.start, end)),
        this.outcomes.get(end),
      ];
    });
    // Apart from the indent, so that a long line wraps under its own start.
    return [
      h('span.indent', {}, this.code.source.slice(line.start, indent)),
      h('span', {}, line.start > whole.start && '…', pieces, line.end < whole.end && '…'),
    ];
  }
}
