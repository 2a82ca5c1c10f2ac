import { formatCount } from '../../src/analysis/figures';
import { type SoakFinding, soakOf, type SoakResult } from '../../src/analysis/soak-result';
import { counted } from '../../src/analysis/words';
import type { SoakFindingKind, SoakSample, SoakSeries } from '../../src/inputs/soak/observations';
import { type Child, fill, h } from '../dom';
import { lineChart, type LineChartOptions, type Series } from '../parts/chart';
import { Pager } from '../parts/controls';
import { outcomeMark } from '../parts/marks';
import { prose } from '../parts/words';
import type { Section, SectionContext } from '../section';

const PAGE_SIZE = 6;
const MOST_SUSPECTS = 3;

const KINDS: Record<SoakFindingKind, string> = {
  'heap-leak': 'Heap leak',
  'handle-leak': 'Handle leak',
  failure: 'Failure',
  hang: 'Hang',
  crash: 'Crash',
  drift: 'Path drift',
};

export function soakSection(context: SectionContext): Section | undefined {
  const soak = soakOf(context);
  if (!soak) return undefined;
  const count = soak.findings.length;
  return { id: 'soak', title: 'Soak', count, render: (container) => render(context, soak, container) };
}

function render(context: SectionContext, soak: SoakResult, container: HTMLElement): void {
  const { passed, iterations, interrupted, findings, series, notes } = soak;
  const findingsOf = ({ input }: SoakSeries): SoakFinding[] =>
    findings.filter((each) => each.input === input);
  // Under a command, findings are about its tests, while the one series is the command's.
  const loose = findings.filter(({ input }) => !series.some((each) => each.input === input));
  const list = h('div');
  const pager = new Pager(list, PAGE_SIZE, 'No iteration finished.');
  pager.show(
    series.toSorted((a, b) => findingsOf(b).length - findingsOf(a).length),
    (each) => inputBlock(context, each, findingsOf(each)),
  );
  const found = findings.length === 0 ? 'no findings' : counted(findings.length, 'finding');
  fill(
    container,
    h(
      'p.verdict',
      {},
      outcomeMark(passed ? 'passed' : 'failed'),
      `: ${found} in ${counted(iterations, 'iteration')}`,
      interrupted && ', until the run was stopped',
    ),
    notes.filter((note) => !context.report.notes.includes(note)).map((note) => h('p.notes', {}, prose(note))),
    loose.map((finding) => findingCard(context, finding, [h('q', {}, finding.input), ' '])),
    list,
    pager.footer,
  );
}

function findingCard(
  { placeLink }: SectionContext,
  { kind, message, suspects }: SoakFinding,
  about?: Child,
): Child {
  const rows = suspects
    .slice(0, MOST_SUSPECTS)
    .map((suspect) => h('li', {}, placeLink(suspect), ' ', h('span.hint', {}, prose(suspect.reason))));
  return h(
    'div.card.lead',
    {},
    h('p', {}, h('strong', {}, `${KINDS[kind]}: `), about, prose(message)),
    rows.length > 0 && h('ol.suspects', { 'aria-label': 'Suspect lines' }, rows),
  );
}

function inputBlock(context: SectionContext, series: SoakSeries, findings: SoakFinding[]): Child {
  const { input, iterations, failures, samples } = series;
  const pointsOf = (field: keyof SoakSample): Series['points'] =>
    samples.flatMap(({ iteration, [field]: value }): Series['points'] =>
      value === undefined ? [] : [[iteration, value]],
    );
  // Measured from zero, a slow leak in a large heap would look flat.
  const growth = (name: string, points: Series['points']): Series => ({
    name: `${name}, from ${formatBytes(points[0]?.[1] ?? 0)}`,
    points: points.map(([iteration, bytes]) => [iteration, bytes - points[0][1]]),
  });
  const plot = (options: Omit<LineChartOptions, 'unit' | 'series'>, ...lines: Series[]): Child =>
    lines.every(({ points }) => points.length > 1) &&
    lineChart({ ...options, unit: 'iterations', series: lines });
  // A leak is a trend, so it has no one place on the axis.
  const events = findings
    .filter(({ kind }) => !kind.endsWith('leak'))
    .map(({ kind, iteration }) => ({ x: iteration, text: KINDS[kind] }));
  const facts = counted(iterations, 'iteration') + (failures > 0 ? `, ${formatCount(failures)} failed` : '');
  return h(
    'section.soaked',
    {},
    h('div.function-heading', {}, h('h2', {}, input), h('span.hint', {}, facts)),
    findings.map((finding) => findingCard(context, finding)),
    h(
      'div.charts',
      {},
      plot(
        { title: 'Memory growth', format: formatBytes },
        growth('Heap', pointsOf('heap')),
        growth('External', pointsOf('external')),
      ),
      plot({ title: 'Open handles', steps: true }, { name: 'Handles', points: pointsOf('handles') }),
      plot(
        { title: 'Drift: distinct paths so far', steps: true, events },
        { name: 'Paths', points: pointsOf('paths') },
      ),
    ),
  );
}

function formatBytes(bytes: number): string {
  const size = Math.abs(bytes);
  const [divisor, unit] = size >= 1e9 ? [1e9, 'GB'] : size >= 1e6 ? [1e6, 'MB'] : [1e3, 'kB'];
  return bytes === 0 ? '0' : `${Number((bytes / divisor).toPrecision(3))} ${unit}`;
}
