/** The one value type behind every coverage figure, in every view. */
export interface Ratio {
  covered: number;
  total: number;
}

export const MEASURES = ['statements', 'branches', 'paths', 'functions', 'lines'] as const;
export type Measure = (typeof MEASURES)[number];
export type Figures = Record<Measure, Ratio>;

/** The most paths that one function adds to a file's or the project's figure. */
export const PATH_SHARE = 32;

/** A function's part in a sum of path figures. It is full only when all the function's paths ran. */
export function pathShare({ covered, total }: Ratio): Ratio {
  if (total <= PATH_SHARE) return { covered, total };
  return { covered: covered === total ? PATH_SHARE : Math.min(covered, PATH_SHARE - 1), total: PATH_SHARE };
}

export function sumFigures(parts: Figures[]): Figures {
  const sum = (measure: Measure): Ratio => ({
    covered: parts.reduce((covered, part) => covered + part[measure].covered, 0),
    total: parts.reduce((total, part) => total + part[measure].total, 0),
  });
  return Object.fromEntries(MEASURES.map((measure) => [measure, sum(measure)])) as Figures;
}

/** From 0 to 100, cut to two decimals as Istanbul does. A partial result is never 0 or 100; nothing to cover is 100. */
export function percent({ covered, total }: Ratio): number {
  if (covered >= total) return 100;
  if (covered === 0) return 0;
  return Math.min(Math.max(Math.floor((covered * 10_000) / total), 1), 9_999) / 100;
}

/** Such as `37.5%`; a dash where there is nothing to cover. */
export function formatPercent(ratio: Ratio): string {
  return ratio.total === 0 ? '-' : `${percent(ratio)}%`;
}

/** Such as `1,024`, or `1.6e60` for a number of paths that nobody would read digit by digit. */
export function formatCount(count: number): string {
  if (!(count < 1e15)) return count.toExponential(1).replace('+', '');
  // A comparison words each of its many lines, and the locale's formatter is ten times as slow.
  return Number.isInteger(count)
    ? String(count).replace(/\B(?=(\d{3})+$)/g, ',')
    : count.toLocaleString('en-US');
}
