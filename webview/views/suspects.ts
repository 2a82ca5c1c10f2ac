import type { Suspect } from '../../src/analysis/comparison';
import { formatCount } from '../../src/analysis/figures';
import { type Child, fill, h } from '../dom';
import { type Focus, focusOnLine } from '../function/focus';
import { ChoiceList } from '../parts/choice-list';
import { meter } from '../parts/marks';
import { prose, sentence, shortPlace } from '../parts/words';
import type { Section, SectionContext } from '../section';

const LONGEST_LINE = 120;

export function suspectsSection({ report, functionView }: SectionContext): Section | undefined {
  const { comparison, files } = report.model;
  if (!comparison?.suspects.length) return undefined;
  const { suspects, sets, found } = comparison;

  const row = ({ file, line, score, reason }: Suspect): Child => {
    const rank = suspects.findIndex((each) => each.score === score) + 1;
    const text = report.file(files.indexOf(file)).lines.lineText(line).trim().slice(0, LONGEST_LINE);
    const strength = h(
      'span.score',
      { title: 'Score, from 0 to 1' },
      meter({ covered: score, total: 1 }),
      score.toFixed(2),
    );
    return [
      h('div.choice-head', {}, h('span.place', {}, `${rank}. `, shortPlace({ file, line })), strength),
      h('div.one-line', {}, h('code', {}, text)),
      h('div.hint', {}, prose(reason)),
    ];
  };
  const focus = ({ file, line, reason }: Suspect): Focus => ({
    ...focusOnLine(report, files.indexOf(file), line, 'suspect'),
    lead: h('p.verdict.card', {}, sentence(reason)),
  });
  const shown =
    found.suspects > suspects.length
      ? ` The first ${suspects.length} of ${formatCount(found.suspects)}.`
      : '';
  const intro = h(
    'p.hint',
    {},
    'Lines most likely to explain why ',
    h('b', {}, sets[1]),
    ' differs from ',
    h('b', {}, sets[0]),
    `.${shown}`,
  );

  return {
    id: 'suspects',
    title: 'Suspects',
    render(container) {
      const list = new ChoiceList(functionView(), { label: 'Suspect lines', intro, row, focus });
      fill(container, list.element);
      list.show(suspects);
    },
  };
}
