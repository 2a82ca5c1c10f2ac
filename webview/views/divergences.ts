import type { Divergence } from '../../src/analysis/comparison';
import { formatCount } from '../../src/analysis/figures';
import { counted } from '../../src/analysis/words';
import type { ReportComparison } from '../../src/report/page/model';
import { type Child, fill, h, onceInView } from '../dom';
import { type Focus, PARTING, shownPath } from '../function/focus';
import type { FunctionView } from '../function/view';
import { editor } from '../host';
import { ChoiceList } from '../parts/choice-list';
import { link, type Matcher, searchBox } from '../parts/controls';
import { decision, shortPlace } from '../parts/words';
import { addressOf, type Report } from '../report';
import type { Section, SectionContext } from '../section';
import { evidence, findingCard } from './finding-card';
import { onlySummary, spectraOverview } from './spectra-overview';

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
    const { divergences, found, sets, startWith, suspects } = this.comparison;
    if (divergences.length === 0) return this.renderNone(container);
    const search = (matches?: Matcher): void =>
      this.list!.show(
        divergences.filter((each) => matches?.(`${each.function} ${each.file}:${each.line}`) ?? true),
      );
    this.list = new ChoiceList(this.view, {
      label: 'Divergences',
      intro: [
        h(
          'p.hint',
          {},
          'Where ',
          h('b', {}, sets[1]),
          ' parts from ',
          h('b', {}, sets[0]),
          ', most telling first.',
        ),
        startWith === 'suspects' &&
          suspects.length > 0 &&
          h(
            'p.hint',
            {},
            'These may be incidental. Start with the first suspect, ',
            this.context.placeLink(suspects[0]),
            '.',
          ),
        found.divergences > divergences.length &&
          h('p.hint', {}, `The first ${formatCount(divergences.length)} are listed.`),
        divergences.length >= SEARCH_FROM && searchBox('Find a function or file', search),
      ],
      outro: onceInView(() => spectraOverview(this.context)),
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
    const { sets, only, pathless, suspects } = this.comparison;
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
          `No divergence: "${b}" takes no ${pathless ? 'branch' : 'path'} that "${a}" does not take too.`,
        ),
        h(
          'p',
          {},
          'Values can still differ: the same decisions can compute different results.',
          suspects.length > 0 && ' Suspects ranks the lines.',
        ),
        only[a].paths > 0 &&
          h(
            'p',
            {},
            `The other way round, only "${a}" ran ${counted(only[a].paths, 'path')}: see Spectra. `,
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
    const [a, b] = this.report.sides.map((side) =>
      finding.kind === 'rate' ? counted(finding.counts[side.name], 'run') : evidence(finding, side),
    );
    return [
      h('div.choice-head', {}, h('strong', {}, finding.function), shortPlace(finding)),
      finding.kind === 'call' && h('div', {}, `called only by ${this.comparison.sets[1]}`),
      finding.kind === 'rate' && h('div', {}, 'same path, very different rate'),
      finding.kind === 'path' && last && h('div', {}, decision(last.text, last.outcome)),
      h('div.hint', {}, `${b} against ${a}`, cause && ` · follows from ${cause.function}:${cause.line}`),
    ];
  }

  private focus(finding: Divergence): Focus {
    const { report } = this;
    const [a, b] = report.sides;
    const { kind, pathIds, nearestPathId, span } = finding;
    // Imported coverage has no paths to show.
    const paths = pathIds.slice(0, 1).map((id) => shownPath(report, id, b));
    if (paths.length > 0 && nearestPathId !== undefined) paths.push(shownPath(report, nearestPathId, a));
    return {
      ...addressOf(finding),
      paths,
      flag: { span, text: kind === 'path' && paths.length === 0 ? 'sets part here' : FLAGS[kind] },
      lead: findingCard(report, finding, {
        reveal: (at) => this.view.reveal(at),
        choose: (cause) => this.choose(cause),
      }),
    };
  }
}
