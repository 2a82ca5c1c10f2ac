import { nearestFirst } from '../../src/analysis/untested';
import { type Child, fill, h } from '../dom';
import { focusOnUntested, type Untested, untestedIn, untestedInWords } from '../function/untested';
import { ChoiceList } from '../parts/choice-list';
import { type Matcher, searchBox } from '../parts/controls';
import { shortPlace } from '../parts/words';
import { addressOf, type Report } from '../report';
import type { Section, SectionContext } from '../section';

/** A function's own view lists more. */
const MOST_OF_ONE = 3;

export function untestedSection({ report, functionView }: SectionContext): Section | undefined {
  if (report.model.coverage.pathless) return undefined;
  const row = (path: Untested): Child => {
    const figures = report.figures(path)!;
    return [
      h('div.choice-head', {}, h('strong', {}, figures.name), shortPlace(figures)),
      h('div', {}, untestedInWords(report, path)),
    ];
  };
  return {
    id: 'untested',
    title: 'Untested paths',
    render(container) {
      const search = (matches?: Matcher): void => list.show(untestedNearestFirst(report, matches));
      const list: ChoiceList<Untested> = new ChoiceList(functionView(), {
        label: 'Untested paths',
        intro: [
          h(
            'p.hint',
            {},
            'Paths that no input ran, those nearest to a tested one first. Some may be impossible.',
          ),
          searchBox('Find a function or file', search),
        ],
        row,
        focus: (path) => focusOnUntested(report, path),
        whenEmpty: 'No untested paths here. Functions without decisions are under Coverage.',
      });
      fill(container, list.element);
      search();
    },
  };
}

/** Searches one function at a time, as rows are asked for. Those that were never called come last. */
function* untestedNearestFirst(report: Report, matches?: Matcher): Generator<Untested> {
  const open = report.model.coverage.functions.filter(
    ({ name, file, paths }) => paths.covered < paths.total && (matches?.(`${name} ${file}`) ?? true),
  );
  const further: Untested[] = [];
  for (const figures of open.filter(({ calls }) => calls > 0)) {
    for (const path of untestedIn(report, addressOf(figures), MOST_OF_ONE)) {
      if (path.changes.length <= 1) yield path;
      else further.push(path);
    }
  }
  yield* further.sort(nearestFirst);
  for (const figures of open.filter(({ calls }) => calls === 0))
    yield* untestedIn(report, addressOf(figures), 1);
}
