/** The tables of the overview and of the Markdown summary, as rows of text. The first row is the head. */
import type { Coverage } from '../../analysis/coverage';
import type { CumulativeRow } from '../../analysis/cumulative';
import {
  type Figures,
  formatCount,
  formatPercent,
  type Measure,
  MEASURES,
  type Ratio,
} from '../../analysis/figures';

export interface Table {
  rows: string[][];
  /** What was left out to keep it short. */
  omitted?: string;
}

const MAIN_MEASURES = ['statements', 'branches', 'paths'] as const;

const heading = (measure: Measure): string => measure[0].toUpperCase() + measure.slice(1);

function cell(ratio: Ratio): string {
  if (ratio.total === 0) return formatPercent(ratio);
  return `${formatPercent(ratio)} (${formatCount(ratio.covered)}/${formatCount(ratio.total)})`;
}

export function totalTable({ total }: Coverage): Table {
  return { rows: [MEASURES.map(heading), MEASURES.map((measure) => cell(total[measure]))] };
}

export function fileTable({ files, total }: Coverage, limit: number): Table {
  const shown = mostMissed(files, limit).toSorted((a, b) => (a.file < b.file ? -1 : 1));
  const rows = [...shown, { file: 'All files', ...total }].map((figures) => [
    figures.file,
    ...MEASURES.map((measure) => cell(figures[measure])),
  ]);
  return { rows: [['File', ...MEASURES.map(heading)], ...rows], omitted: omitted(shown, files, 'files') };
}

export function functionTable({ functions }: Coverage, limit: number): Table {
  const shown = mostMissed(functions, limit);
  const rows = shown.map((figures) => [
    `${figures.name}  ${figures.file}:${figures.line}`,
    ...MAIN_MEASURES.map((measure) => cell(figures[measure])),
  ]);
  return {
    rows: [['Function', ...MAIN_MEASURES.map(heading)], ...rows],
    omitted: omitted(shown, functions, 'functions'),
  };
}

/** A long table keeps its last row and the inputs that added most. */
export function cumulativeTable(all: CumulativeRow[], limit: number): Table {
  const covered = (row?: Figures): number =>
    row ? MAIN_MEASURES.reduce((sum, measure) => sum + row[measure].covered, 0) : 0;
  const gains = all.map((row, index) => covered(row) - covered(all[index - 1]));
  const gainers = [...all.keys()].filter((index) => gains[index] > 0);
  const best = gainers.toSorted((a, b) => gains[b] - gains[a]).slice(0, limit - 1);
  const shown =
    all.length <= limit ? [...all.keys()] : [...new Set([...best, all.length - 1])].sort((a, b) => a - b);
  const width = String(all.length).length;
  const rows = shown.map((index) => {
    const { name, outcome, ...figures } = all[index];
    return [
      `${String(index + 1).padStart(width)}  ${shortened(name)}${outcome === 'failed' ? ' (failed)' : ''}`,
      ...MAIN_MEASURES.map((measure) => formatPercent(figures[measure])),
    ];
  });
  return {
    rows: [['Cumulative, after input', ...MAIN_MEASURES.map(heading)], ...rows],
    omitted:
      shown.length < all.length
        ? `${shown.length} of ${formatCount(all.length)} inputs are shown: those that added most, and the last. ` +
          `${formatCount(all.length - gainers.length)} added nothing.`
        : undefined,
  };
}

/** All of a short list; of a long one, in its own order, those that miss the most statements and branches. */
function mostMissed<T extends Figures>(all: T[], limit: number): T[] {
  if (all.length <= limit) return all;
  const missed = (figures: Figures, measure: Measure): number =>
    figures[measure].total - figures[measure].covered;
  const weight = (figures: Figures): number =>
    missed(figures, 'statements') + missed(figures, 'branches') + Math.min(missed(figures, 'paths'), 1) / 2;
  const worst = all.filter((figures) => weight(figures) > 0).sort((a, b) => weight(b) - weight(a));
  const kept = new Set(worst.slice(0, limit));
  return all.filter((figures) => kept.has(figures));
}

function omitted(shown: unknown[], all: unknown[], things: string): string | undefined {
  if (shown.length === all.length) return undefined;
  return `${shown.length} of ${formatCount(all.length)} ${things} are shown: those with the most left to cover.`;
}

function shortened(name: string): string {
  const line = name.replace(/\s+/g, ' ');
  return line.length <= 60 ? line : `${line.slice(0, 24)}…${line.slice(-35)}`;
}
