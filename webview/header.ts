import { formatCount, formatPercent } from '../src/analysis/figures';
import { counted } from '../src/analysis/words';
import type { Origin } from '../src/profile/profile';
import { type Child, h } from './dom';
import { editor } from './host';
import { meter, ratioText, SHOWN_MEASURES, sideMark } from './parts/marks';
import { prose } from './parts/words';
import type { Report } from './report';

const MOST_OPEN_NOTES = 3;
const THEMES = { auto: 'System theme', light: 'Light', dark: 'Dark', contrast: 'High contrast' };

export function header(report: Report): HTMLElement {
  const { name, created, origin, inputs, coverage, files } = report.model;
  const { notes } = report;
  const date = new Date(created).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
  const real = inputs.filter(({ kind }) => kind === 'input');
  const failed = real.filter(({ outcome }) => outcome === 'failed').length;
  const facts = [
    originText(origin),
    real.length > 0 && counted(real.length, 'input') + (failed > 0 ? `, ${formatCount(failed)} failed` : ''),
    date,
    !editor && files.length > 0 && `embeds the source of ${counted(files.length, 'file')}`,
  ];
  const figures = SHOWN_MEASURES.map(({ measure, title }) => {
    const ratio = coverage.total[measure];
    const isMissing = measure === 'paths' && coverage.pathless;
    return h(
      'div.figure',
      {},
      h('div', {}, h('strong', {}, formatPercent(ratio)), ` ${title.toLowerCase()}`),
      meter(ratio),
      h('div.hint', {}, isMissing ? 'not imported' : ratioText(ratio)),
    );
  });
  return h(
    'header',
    {},
    h(
      'div.identity',
      {},
      h('div.title', {}, h('h1', {}, name), comparedSets(report)),
      h('p.hint', {}, facts.filter(Boolean).join(' · ')),
    ),
    report.hasCoverage && h('div.figures', { role: 'group', 'aria-label': 'Coverage' }, figures),
    !editor && themeChoice(),
    notes.length > 0 && noteList(notes),
  );
}

function originText(origin: Origin): string {
  if (origin.kind === 'inputs') return origin.file;
  return origin.kind === 'command' ? origin.command.join(' ') : origin.description;
}

/** The editor can compare another pair; the HTML report holds only one. */
function comparedSets({ model: { comparison, sets }, sides }: Report): Child {
  if (!comparison) return undefined;
  const choice = (index: number): HTMLElement => {
    const change = ({ target }: Event): void => {
      const { value } = target as HTMLSelectElement;
      const [a, b] = comparison.sets.includes(value)
        ? comparison.sets.toReversed()
        : comparison.sets.with(index, value);
      editor!.postMessage({ type: 'compareSets', a, b });
    };
    const options = sets.map(({ name, inputs }) =>
      h('option', { value: name, selected: name === sides[index].name }, `${name} (${formatCount(inputs)})`),
    );
    return h('select', { 'aria-label': `Set ${'AB'[index]}`, change }, options);
  };
  const [a, b] = sides.map((side, index) =>
    h('span.set', {}, sideMark(side), editor ? choice(index) : `${side.name} (${formatCount(side.size)})`),
  );
  return h('div.sets', {}, a, h('span.hint', {}, 'against'), b);
}

function themeChoice(): HTMLElement {
  const change = ({ target }: Event): void => {
    document.body.dataset.theme = (target as HTMLSelectElement).value;
  };
  const options = Object.entries(THEMES).map(([value, title]) => h('option', { value }, title));
  return h('select.theme', { 'aria-label': 'Theme', change }, options);
}

function noteList(notes: string[]): HTMLElement {
  const list = h(
    'ul',
    {},
    notes.map((note) => h('li', {}, prose(note))),
  );
  return notes.length <= MOST_OPEN_NOTES
    ? h('div.notes', { role: 'note' }, list)
    : h('details.notes', {}, h('summary', {}, `${notes.length} notes on this profile`), list);
}
