import { formatCount } from '../../src/analysis/figures';
import {
  assignmentWords,
  type AxiomDetails,
  type AxiomOutcome,
  failureWords,
} from '../../src/profile/axiom-details';
import { type Child, fill, h } from '../dom';
import { editor } from '../host';
import { link } from '../parts/controls';
import { outcomeMark, tableHead } from '../parts/marks';
import type { Section, SectionContext } from '../section';

export function axiomsSection({ details, report }: SectionContext): Section | undefined {
  if (!details.axioms) return undefined;
  const { file, module, axioms } = details.axioms as AxiomDetails;
  const failing = axioms.filter(({ failures }) => failures > 0);

  const compareLink = ({ sets: [a, b] }: AxiomOutcome): Child =>
    editor &&
    [a, b].every((set) => report.model.sets.some(({ name }) => name === set)) &&
    link('Compare with its passing tests', () => {
      editor!.setState({ section: 'divergences' });
      editor!.postMessage({ type: 'compareSets', a, b });
    });
  const row = (axiom: AxiomOutcome): Child => {
    const { name, line, tests, failures, untried, examples } = axiom;
    const shown = examples.map((each) =>
      h(
        'div',
        {},
        h('code', {}, assignmentWords(each.assignment)),
        ' ',
        h('span.hint', {}, failureWords(each)),
      ),
    );
    return h(
      'tr',
      {},
      h('th', { scope: 'row' }, name, h('span.hint', {}, ` line ${line}`)),
      h('td', {}, outcomeMark(failures > 0 ? 'failed' : untried === tests ? 'skipped' : 'passed')),
      h(
        'td.number',
        {},
        formatCount(tests),
        untried > 0 && h('div.hint', {}, `${formatCount(untried)} untried`),
      ),
      h('td.number', {}, formatCount(failures)),
      h('td', {}, shown, compareLink(axiom)),
    );
  };
  const render = (container: HTMLElement): void =>
    fill(
      container,
      h('p.verdict', {}, `${failing.length} of the ${axioms.length} axioms in ${file} fail on ${module}.`),
      h('p.hint', {}, 'Untested paths shows what no axiom reaches: there the specification is thin.'),
      h(
        'table.data.axioms',
        {},
        tableHead('Axiom', 'Outcome', '#Tests', '#Failures', 'First failures'),
        h('tbody', {}, [...failing, ...axioms.filter(({ failures }) => failures === 0)].map(row)),
      ),
    );
  return { id: 'axioms', title: 'Axioms', render };
}
