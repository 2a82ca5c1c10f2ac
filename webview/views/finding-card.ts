import type { Divergence, PrefixStep } from '../../src/analysis/comparison';
import { formatCount } from '../../src/analysis/figures';
import { counted } from '../../src/analysis/words';
import type { Span } from '../../src/common/lines';
import { type Child, fill, h } from '../dom';
import { editor } from '../host';
import { link } from '../parts/controls';
import { sideName } from '../parts/marks';
import { decision, inputName, joined, sentence, startHint } from '../parts/words';
import { addressOf, type Report, type Side } from '../report';

const MOST_STEPS = 5;
const MOST_NAMES = 3;

interface Actions {
  reveal(span: Span): void;
  choose(finding: Divergence): void;
}

export function evidence({ inputCounts }: Divergence, { name, size }: Side): string {
  return `${formatCount(inputCounts[name])} of ${formatCount(size)}`;
}

/** One divergence in words: what B does, what A does instead, and which inputs show it. */
export function findingCard(report: Report, finding: Divergence, { reveal, choose }: Actions): HTMLElement {
  const [a, b] = report.sides;
  const { kind, prefix, instead, counts, inputs, inputCounts, summary, causedBy, pathIds } = finding;
  const step = ({ text, outcome, line, span }: PrefixStep): HTMLElement =>
    h('button.quiet', { title: `Line ${line}`, click: () => reveal(span) }, decision(text, outcome));
  const runs = (side: Side): string =>
    `${counted(counts[side.name], 'time')}, in ${evidence(finding, side)} inputs`;

  const start =
    pathIds.length > 0 &&
    prefix[0]?.condition >= 0 &&
    startHint(report.code(addressOf(finding)), report.decode(pathIds[0]).start);
  const others = instead.map((each) => [
    step(each),
    ' ',
    h('span.hint.unbroken', {}, `in ${counted(each.inputs, 'input')}`),
  ]);
  const otherWay =
    others.length > 0
      ? [prefix.length > 1 && 'comes the same way, but then ', joined(others, ' or ')]
      : 'never does';
  const names = inputs.slice(0, MOST_NAMES).map(inputName);
  const unnamed = inputCounts[b.name] - names.length;
  const rows: [Child, Child][] = [
    [sideName(b), kind === 'path' ? prefixSteps(prefix, start, step) : runs(b)],
    [sideName(a), kind === 'rate' ? runs(a) : otherWay],
    [
      'Inputs',
      [joined(names, ', '), unnamed > 0 && ` and ${formatCount(unnamed)} more`, debugLink(report, finding)],
    ],
  ];
  const cause = report.model.comparison!.divergences[causedBy ?? -1];
  if (cause)
    rows.push([
      'Follows from',
      link(`${cause.function} at ${cause.file}:${cause.line}`, () => choose(cause)),
    ]);
  const terms = rows.map(([term, text]) => [h('dt', {}, term), h('dd', {}, text)]);
  return h('div.card.lead', {}, h('p.verdict', {}, sentence(summary)), h('dl', {}, terms));
}

/** A long prefix is told by the steps that matter and the last two, until the rest is asked for. */
function prefixSteps(
  prefix: PrefixStep[],
  start: Child,
  step: (step: PrefixStep) => HTMLElement,
): HTMLElement {
  const element = h('span.prefix');
  const draw = (told: boolean[]): void => {
    const gap = (): HTMLElement => link('…', () => draw(told.fill(true)), 'Show every decision');
    const parts = prefix.map((each, index) =>
      told[index] ? step(each) : told[index - 1] !== false && gap(),
    );
    fill(element, joined([start, ...parts].filter(Boolean), ' → '));
  };
  draw(
    prefix.map(({ key }, index) => prefix.length <= MOST_STEPS || key === true || index >= prefix.length - 2),
  );
  return element;
}

function debugLink({ model, sides }: Report, { pathIds, fileIndex, line }: Divergence): Child {
  const input = sides[1].tally.example[pathIds[0]];
  const debug = (): void => editor!.postMessage({ type: 'debugInput', input, file: fileIndex, line });
  return (
    editor &&
    pathIds.length > 0 && [' · ', link('Debug', debug, `Debug ${model.inputs[input].name}, stopped here`)]
  );
}
