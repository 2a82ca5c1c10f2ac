import picomatch from 'picomatch';
import type { Coverage, FileCoverage } from '../../analysis/coverage';
import { formatCount, type Measure, MEASURES, percent, type Ratio, sumFigures } from '../../analysis/figures';
import { UsageError } from '../../common/usage-error';
import type { Limits, Thresholds } from './options';

/** A threshold that was not reached. */
export interface Shortfall extends Ratio {
  measure: Measure;
  /** A file, a group's glob, or `all files`. */
  scope: string;
  threshold: number;
}

export function hasLimits(thresholds: Thresholds = {}): boolean {
  return thresholds.groups !== undefined || MEASURES.some((measure) => thresholds[measure] !== undefined);
}

export function shortfallsOf({ files }: Coverage, thresholds: Thresholds): Shortfall[] {
  const groups = Object.entries(thresholds.groups ?? {}).flatMap(([glob, limits]) => {
    const matches = picomatch([glob, `${glob.replace(/\/$/, '')}/**`], { dot: true });
    const group = files.filter(({ file }) => matches(file));
    // Else a renamed package would pass for ever.
    if (group.length === 0) throw new UsageError(`the threshold group "${glob}" matches no profiled file.`);
    return check(glob, group, limits);
  });
  return [...check('all files', files, thresholds), ...groups];
}

function check(name: string, files: FileCoverage[], limits: Limits): Shortfall[] {
  const scopes = limits.perFile ? files : [{ file: name, ...sumFigures(files) }];
  return scopes.flatMap((figures) =>
    MEASURES.flatMap((measure) => {
      const threshold = limits[measure] ?? 0;
      const ratio = figures[measure];
      return percent(ratio) < threshold ? { measure, scope: figures.file, threshold, ...ratio } : [];
    }),
  );
}

export function describeShortfall({ measure, scope, threshold, ...ratio }: Shortfall): string {
  const counts = `${formatCount(ratio.covered)} of ${formatCount(ratio.total)}`;
  return `${scope}: ${percent(ratio)}% of ${measure} (${counts}) is below the threshold of ${threshold}%.`;
}
