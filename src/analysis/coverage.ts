import { pathsOf } from '../graph/paths';
import type { Unit } from '../graph/unit';
import type { Input, Profile, ProfiledFile } from '../profile/profile';
import { countFiles, isPathless, type UnitCounts } from './counts';
import { type Figures, pathShare, type Ratio, sumFigures } from './figures';

export interface Place {
  file: string;
  line: number;
}

export interface Coverage {
  total: Figures;
  /** In the order of `profile.files`. */
  files: FileCoverage[];
  functions: FunctionCoverage[];
  /** All of it was imported, so that there are no paths: every path figure is 0 of 0. */
  pathless: boolean;
  /** The profile's notes, and what the path figure leaves out. */
  notes: string[];
}

export interface FileCoverage extends Figures {
  file: string;
}

/** A function, or a module body or initialiser that has statements. Its path figure is not capped. */
export interface FunctionCoverage extends Place, Figures {
  name: string;
  kind: Unit['kind'];
  calls: number;
  /** Its paths are too many to number whole, so the path figure counts pieces of paths. */
  cut: boolean;
  /** It is `profile.files[fileIndex].units[unitIndex]`. */
  fileIndex: number;
  unitIndex: number;
}

/** For one set, pass `inputsForCoverage(profile, set)`. */
export function coverageOf(profile: Profile, inputs: Input[] = profile.inputs): Coverage {
  const countsOf = countFiles(profile, inputs);
  const pathless = isPathless(inputs);
  const functions: FunctionCoverage[] = [];
  const files = profile.files.map((file, fileIndex): FileCoverage => {
    const counts = countsOf(fileIndex);
    const shares = file.units.map((unit, unitIndex) => {
      const figures = unitFigures(file, unit, counts[unitIndex], pathless);
      if (unit.kind === 'function' || unit.statements.length > 0) {
        functions.push({
          name: unit.name,
          file: file.path,
          line: file.lines.lineAt(unit.nameSpan.start),
          kind: unit.kind,
          ...figures,
          calls: counts[unitIndex].calls,
          cut: !pathless && pathsOf(unit).isCut,
          fileIndex,
          unitIndex,
        });
      }
      return { ...figures, paths: pathShare(figures.paths) };
    });
    // Units can share a line, so a file's lines are no sum.
    const lines = ratioOf([...lineCounts(file, file.units, counts).values()]);
    return { file: file.path, ...sumFigures(shares), lines };
  });
  const notes = [...profile.notes, ...functions.filter(({ cut }) => cut).map(cutNote)];
  return { total: sumFigures(files), files, functions, pathless, notes };
}

function unitFigures(file: ProfiledFile, unit: Unit, counts: UnitCounts, pathless = false): Figures {
  return {
    statements: ratioOf(counts.statements),
    branches: ratioOf(counts.arms),
    paths: pathless ? { covered: 0, total: 0 } : pathsOf(unit).coverage(counts.paths.keys()),
    functions: ratioOf(unit.kind === 'function' ? [counts.calls] : []),
    lines: ratioOf([...lineCounts(file, [unit], [counts]).values()]),
  };
}

/** As in Istanbul, a line has the highest count of the statements that start on it. */
export function lineCounts(file: ProfiledFile, units: Unit[], counts: UnitCounts[]): Map<number, number> {
  const byLine = new Map<number, number>();
  units.forEach((unit, unitIndex) => {
    unit.statements.forEach(({ start }, index) => {
      const line = file.lines.lineAt(start);
      byLine.set(line, Math.max(byLine.get(line) ?? 0, counts[unitIndex].statements[index]));
    });
  });
  return byLine;
}

function ratioOf(counts: number[]): Ratio {
  return { covered: counts.filter((count) => count > 0).length, total: counts.length };
}

export function cutNote({ name, file, line }: Place & { name: string }): string {
  return `${name} (${file}:${line}) has too many paths to number whole: its paths are recorded and counted in pieces.`;
}
