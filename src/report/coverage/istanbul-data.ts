/** A profile's counts in the shape of Istanbul's `coverage-final.json`. */
import { resolve } from 'node:path';
import type { FileCoverageData, Range } from 'istanbul-lib-coverage';
import { countFiles, type UnitCounts } from '../../analysis/counts';
import type { Span } from '../../common/lines';
import { ISTANBUL_BRANCH_TYPES } from '../../profile/import/branch-types';
import type { Input, Profile, ProfiledFile } from '../../profile/profile';

/** One file at a time, with absolute paths. A file that had several contents is one entry. */
export function* istanbulFiles(profile: Profile, inputs: Input[], root: string): Generator<FileCoverageData> {
  const countsOf = countFiles(profile, inputs);
  const contents = new Map<string, number[]>();
  profile.files.forEach(({ path }, index) => contents.set(path, [...(contents.get(path) ?? []), index]));
  for (const path of [...contents.keys()].sort()) {
    const entry = new Entry(resolve(root, path));
    for (const index of contents.get(path)!) entry.add(profile.files[index], countsOf(index));
    yield entry.data;
  }
}

class Entry {
  readonly data: FileCoverageData;
  private statements = 0;
  private branches = 0;
  private readonly functionNames = new Set<string>();

  constructor(path: string) {
    this.data = { path, statementMap: {}, fnMap: {}, branchMap: {}, s: {}, f: {}, b: {} };
  }

  add({ units, lines }: ProfiledFile, counts: UnitCounts[]): void {
    const { data } = this;
    const range = ({ start, end }: Span): Range => ({
      start: lines.positionAt(start),
      end: lines.positionAt(end),
    });
    const statements: { span: Span; count: number }[] = [];
    units.forEach((unit, unitIndex) => {
      const { calls, arms, statements: runs } = counts[unitIndex];
      unit.statements.forEach((span, index) => statements.push({ span, count: runs[index] }));
      if (unit.kind === 'function') {
        const id = this.functionNames.size;
        const loc = range(unit.body);
        const name = this.uniqueName(unit.name, id);
        data.fnMap[id] = { name, decl: range(unit.nameSpan), loc, line: loc.start.line };
        data.f[id] = calls;
      }
      let arm = 0;
      for (const decision of unit.decisions) {
        const loc = range(decision);
        // Istanbul's own habit, which its HTML report relies on to mark the `if` itself.
        const isAtIf = ({ start, end }: Span, index: number): boolean =>
          decision.kind === 'if' && (start === end || (index === 0 && decision.arms.length === 2));
        const locations = decision.arms.map((span, index) => (isAtIf(span, index) ? loc : range(span)));
        const type = ISTANBUL_BRANCH_TYPES[decision.kind];
        const branch = {
          loc,
          type,
          locations,
          line: loc.start.line,
          labels: decision.arms.map(({ label }) => label),
        };
        data.branchMap[this.branches] = branch;
        data.b[this.branches++] = arms.slice(arm, (arm += locations.length));
      }
    });
    for (const { span, count } of statements.sort((a, b) => a.span.start - b.span.start)) {
      data.statementMap[this.statements] = range(span);
      data.s[this.statements++] = count;
    }
  }

  /** lcov knows a function by its name alone, which ends at a comma or a line end. */
  private uniqueName(name: string, id: number): string {
    let unique = name === '(anonymous)' ? `(anonymous_${id})` : name.replace(/[\s,]+/g, ' ');
    while (this.functionNames.has(unique)) unique += `_${id}`;
    this.functionNames.add(unique);
    return unique;
  }
}
