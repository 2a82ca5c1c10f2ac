import type { Divergence, PrefixStep } from '../../src/analysis/comparison';
import { formatCount } from '../../src/analysis/figures';
import { counted } from '../../src/analysis/words';
import { isFragment } from '../../src/graph/fragments';
import type { ReportComparison } from '../../src/report/page/model';
import { type Child, fill, h } from '../dom';
import { type Focus, PARTING, shownPath } from '../function/focus';
import type { FunctionView } from '../function/view';
import { editor } from '../host';
import { ChoiceList } from '../parts/choice-list';
import { link, type Matcher, searchBox } from '../parts/controls';
import { sideName } from '../parts/marks';
import { decision, joined, prose } from '../parts/words';
import { addressOf, type Report, type Side } from '../report';
import type { Section, SectionContext } from '../section';
import { onlySummary, spectraOverview } from './spectra-overview';

const MOST_STEPS = 5;
const MOST_NAMES = 4;
const SEARCH_FROM = 10;
const FLAGS = { path: PARTING, call: 'only B calls it', rate: 'rates differ here' };

export class DivergencesSection implements Section {
  readonly id = 'divergences';
  readonly title = 'Divergences';
  readonly count?: number;
  private readonly report: Report;
  private readonly view: FunctionView;
  private list?: ChoiceList<Divergence>;

  constructor(private readonly context: SectionContext) {
    this.report = context.report;
    this.view = context.functionView();
    this.count = this.report.model.comparison?.found.divergences;
  }

  get chosen(): Divergence | undefined {
    return this.list?.chosen;
  }

  choose(finding: Divergence): void {
    this.list?.choose(finding);
  }

  render(container: HTMLElement): void {
    const { divergences, found, sets } = this.comparison;
    if (divergences.length === 0) return this.renderNone(container);
    const search = (matches?: Matcher): void =>
      this.list!.show(
        divergences.filter((each) => matches?.(`${each.function} ${each.file}:${each.line}`) ?? true),
      );
    this.list = new ChoiceList(this.view, {
      label: 'Divergences',
      intro: [
        h('p.hint', {}, `Where ${sets[1]} does what ${sets[0]} never does, most telling first.`),
        found.divergences > divergences.length &&
          h('p.hint', {}, `The first ${formatCount(divergences.length)} are listed.`),
        divergences.length >= SEARCH_FROM && searchBox('Find a function or file', search),
      ],
      outro: spectraOverview(this.context),
      row: (finding) => this.row(finding),
      focus: (finding) => this.focus(finding),
    });
    fill(container, this.list.element);
    search();
  }

  private get comparison(): ReportComparison {
    return this.report.model.comparison!;
  }

  private renderNone(container: HTMLElement): void {
    const { sets, only, pathless } = this.comparison;
    const [a, b] = sets;
    const swap =
      editor && link('Swap the sets', () => editor!.postMessage({ type: 'compareSets', a: b, b: a }));
    fill(
      container,
      h(
        'div.card.none',
        {},
        h(
          'p.verdict',
          {},
          `No divergence: ${b} takes no ${pathless ? 'branch' : 'path'} that ${a} does not take too.`,
        ),
        h('p', {}, 'Values can still differ: the same decisions can compute different results.'),
        only[a].paths > 0 &&
          h(
            'p',
            {},
            `The other way round, only ${a} ran ${counted(only[a].paths, 'path')}: see Spectra. `,
            swap,
          ),
      ),
      onlySummary(this.report),
      spectraOverview(this.context),
    );
  }

  private row(finding: Divergence): Child {
    const last = finding.prefix.at(-1);
    const cause = this.comparison.divergences[finding.causedBy ?? -1];
    const [a, b] = this.report.sides.map((side) => this.evidence(finding, side));
    return [
      h(
        'div.choice-head',
        {},
        h('strong', {}, finding.function),
        h('span.hint', {}, `${finding.file}:${finding.line}`),
      ),
      finding.kind === 'call' && h('div', {}, `called only by ${this.comparison.sets[1]}`),
      finding.kind === 'rate' && h('div', {}, 'same path, very different rate'),
      finding.kind === 'path' && last && h('div', {}, decision(last.text, last.outcome)),
      h('div.hint', {}, `${b} against ${a}`, cause && ` · follows from ${cause.function}:${cause.line}`),
    ];
  }

  private evidence({ inputCounts }: Divergence, { name, size }: Side): string {
    return `${formatCount(inputCounts[name])} of ${formatCount(size)}`;
  }

  private focus(finding: Divergence): Focus {
    const { report } = this;
    const [a, b] = report.sides;
    const { kind, pathIds, nearestPathId, span } = finding;
    const paths = [shownPath(report, pathIds[0], b)];
    if (nearestPathId !== undefined) paths.push(shownPath(report, nearestPathId, a));
    return {
      ...addressOf(finding),
      paths: paths.filter(({ number }) => !isFragment(number)),
      flag: { span, text: FLAGS[kind] },
      lead: this.lead(finding),
    };
  }

  private lead(finding: Divergence): HTMLElement {
    const [a, b] = this.report.sides;
    const { kind, prefix, instead, counts, inputs, inputCounts, summary, causedBy } = finding;
    const cause = this.comparison.divergences[causedBy ?? -1];
    const runs = (side: Side): string =>
      `${counted(counts[side.name], 'time')} in ${this.evidence(finding, side)} inputs`;
    const others = instead.map((step) => [
      this.step(step),
      h('span.hint', {}, ` in ${counted(step.inputs, 'input')}`),
    ]);
    const names = inputs.slice(0, MOST_NAMES).map((name) => h('q', {}, name));
    const unnamed = inputCounts[b.name] - names.length;
    const rows: [Child, Child][] = [
      [sideName(b), kind === 'path' ? this.steps(prefix) : runs(b)],
      [
        sideName(a),
        kind === 'path' && others.length > 0
          ? ['comes the same way, but then ', joined(others, ' or ')]
          : kind === 'rate'
            ? runs(a)
            : 'never gets here',
      ],
      [
        'Taken by',
        [joined(names, ', '), unnamed > 0 && ` and ${formatCount(unnamed)} more`, this.debugLink(finding)],
      ],
    ];
    if (cause)
      rows.push([
        'Follows from',
        link(`${cause.function} at ${cause.file}:${cause.line}`, () => this.choose(cause)),
      ]);
    return h(
      'div.card.lead',
      {},
      h('p.verdict', {}, prose(summary)),
      h(
        'dl',
        {},
        rows.map(([term, text]) => [h('dt', {}, term), h('dd', {}, text)]),
      ),
    );
  }

  /** A long prefix is told by the steps that matter and the last few. */
  private steps(prefix: PrefixStep[]): HTMLElement {
    const element = h('span.steps');
    const draw = (isTold: (step: PrefixStep, index: number) => boolean): void => {
      const told = prefix.map(isTold);
      const gap = (): HTMLElement => link('…', () => draw(() => true), 'Show every decision');
      const parts = prefix.map((step, index) =>
        told[index] ? this.step(step) : told[index - 1] !== false && gap(),
      );
      fill(element, joined(parts.filter(Boolean), h('span.hint', {}, '→')));
    };
    draw((step, index) => prefix.length <= MOST_STEPS || step.key === true || index >= prefix.length - 2);
    return element;
  }

  private step({ text, outcome, line, span }: PrefixStep): HTMLElement {
    return h(
      'button.quiet',
      { title: `Line ${line}`, click: () => this.view.reveal(span) },
      decision(text, outcome),
    );
  }

  private debugLink({ pathIds, fileIndex, line }: Divergence): Child {
    const [input] = this.report.sides[1].tally.examples[pathIds[0]];
    const debug = (): void => editor!.postMessage({ type: 'debugInput', input, file: fileIndex, line });
    return (
      editor && [' · ', link('Debug', debug, `Debug ${this.report.model.inputs[input].name}, stopped here`)]
    );
  }
}
