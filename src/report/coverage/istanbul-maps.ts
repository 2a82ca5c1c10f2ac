import type { FileCoverageData, Range } from 'istanbul-lib-coverage';
import type { UnitCounts } from '../../analysis/counts';
import type { Span } from '../../common/lines';
import type { Decision, Unit } from '../../graph/unit';
import { ISTANBUL_BRANCH_TYPES } from '../../profile/import/branch-types';
import type { ProfiledFile } from '../../profile/profile';

type RangeOf = (span: Span) => Range;

/** The part of Istanbul's data that needs no counts: where a file's statements, functions and branches are. */
export class IstanbulMaps {
  readonly data: Pick<FileCoverageData, 'statementMap' | 'fnMap' | 'branchMap'> = {
    statementMap: {},
    fnMap: {},
    branchMap: {},
  };
  private readonly units: Unit[] = [];
  /** By Istanbul's id. `unit` is an index in `units`. */
  private readonly statements: { unit: number; index: number }[] = [];
  private branches = 0;
  private readonly functionNames = new Set<string>();
  #json: string | undefined;

  constructor(contents: ProfiledFile[]) {
    for (const file of contents) this.add(file);
  }

  /** The members of `data`, without braces. */
  get json(): string {
    return (this.#json ??= JSON.stringify(this.data).slice(1, -1));
  }

  /** Takes the counts of each content's units, in order. */
  countsOf(counts: UnitCounts[]): Pick<FileCoverageData, 's' | 'f' | 'b'> {
    const { s, f, b }: ReturnType<IstanbulMaps['countsOf']> = { s: {}, f: {}, b: {} };
    this.statements.forEach(({ unit, index }, id) => (s[id] = counts[unit].statements[index]));
    let functions = 0;
    let branches = 0;
    this.units.forEach(({ kind, decisions }, unit) => {
      const { calls, arms } = counts[unit];
      if (kind === 'function') f[functions++] = calls;
      let arm = 0;
      for (const decision of decisions) b[branches++] = arms.slice(arm, (arm += decision.arms.length));
    });
    return { s, f, b };
  }

  private add({ units, lines }: ProfiledFile): void {
    const range: RangeOf = ({ start, end }) => ({
      start: lines.positionAt(start),
      end: lines.positionAt(end),
    });
    const statements: { span: Span; unit: number; index: number }[] = [];
    for (const unit of units) {
      const at = this.units.push(unit) - 1;
      unit.statements.forEach((span, index) => statements.push({ span, unit: at, index }));
      if (unit.kind === 'function') this.addFunction(unit, range);
      for (const decision of unit.decisions) this.addBranch(decision, range);
    }
    for (const statement of statements.sort((a, b) => a.span.start - b.span.start))
      this.data.statementMap[this.statements.push(statement) - 1] = range(statement.span);
  }

  private addFunction({ name, nameSpan, body }: Unit, range: RangeOf): void {
    const id = this.functionNames.size;
    // lcov knows a function by its name alone, which ends at a comma or a line end.
    let unique = name === '(anonymous)' ? `(anonymous_${id})` : name.replace(/[\s,]+/g, ' ');
    while (this.functionNames.has(unique)) unique += `_${id}`;
    this.functionNames.add(unique);
    const loc = range(body);
    this.data.fnMap[id] = { name: unique, decl: range(nameSpan), loc, line: loc.start.line };
  }

  private addBranch(decision: Decision, range: RangeOf): void {
    const { kind, arms } = decision;
    const loc = range(decision);
    // Istanbul's own habit, which its HTML report relies on to mark the `if` itself.
    const isAtIf = ({ start, end }: Span, index: number): boolean =>
      kind === 'if' && (start === end || (index === 0 && arms.length === 2));
    const branch = {
      loc,
      type: ISTANBUL_BRANCH_TYPES[kind],
      locations: arms.map((span, index) => (isAtIf(span, index) ? loc : range(span))),
      line: loc.start.line,
      labels: arms.map(({ label }) => label),
    };
    this.data.branchMap[this.branches++] = branch;
  }
}

const madeAhead = new WeakMap<ProfiledFile, IstanbulMaps>();

export function makeMapsAhead(file: ProfiledFile): IstanbulMaps {
  const maps = new IstanbulMaps([file]);
  madeAhead.set(file, maps);
  return maps;
}

export function istanbulMaps(contents: ProfiledFile[]): IstanbulMaps {
  return (contents.length === 1 && madeAhead.get(contents[0])) || new IstanbulMaps(contents);
}
