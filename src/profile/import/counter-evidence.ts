/** Istanbul's coverage: a counter for each statement, function and branch. */
import type { FileCoverageData, Range } from 'istanbul-lib-coverage';
import type { Span } from '../../common/lines';
import { firstFrom } from '../../common/search';
import type { Decision, Unit } from '../../graph/unit';
import type { ProfiledFile } from '../profile';
import { ISTANBUL_BRANCH_TYPES } from './branch-types';
import type { Evidence } from './evidence';
import { lessFallThrough } from './range-evidence';

interface Counter<T> extends Span {
  value: T;
}

/** A report is of other source if it lacks more of our statements than a compiler could account for. */
const LEAST_MATCHED = 0.8;

export class CounterEvidence implements Evidence {
  /** Our own JSON reporter wrote it, so that its branches are ours already. */
  private readonly isOwnReport: boolean;
  private readonly statements: Counter<number>[];
  private readonly functions: Counter<number>[];
  /** The operands of `&&`, `||` and `??`, which Istanbul counts one by one. */
  private readonly operands: Counter<number>[];
  private readonly branches = new Map<string, Counter<number[]>[]>();

  constructor(
    private readonly file: ProfiledFile,
    { statementMap, s, fnMap, f, branchMap, b }: FileCoverageData,
  ) {
    this.isOwnReport = Object.values(branchMap).some((branch) => 'labels' in branch);
    this.statements = this.counters(Object.entries(statementMap).map(([id, loc]) => [loc, s[id]]));
    this.functions = this.counters(Object.entries(fnMap).map(([id, { loc }]) => [loc, f[id]]));
    const branches = Object.entries(branchMap).map(([id, branch]) => ({ ...branch, counts: b[id] }));
    for (const type of new Set(branches.map((branch) => branch.type))) {
      const ofType = branches.filter((branch) => branch.type === type);
      this.branches.set(type, this.counters(ofType.map((branch) => [branch.loc, branch.counts])));
    }
    this.operands = this.counters(
      branches
        .filter(({ type }) => type === 'binary-expr')
        .flatMap(({ locations, counts }) =>
          locations.map((loc, index): [Range, number] => [loc, counts[index]]),
        ),
    );
  }

  /** False when the file has changed since the report was made. */
  get fits(): boolean {
    const ours = this.file.units.flatMap((unit) => unit.statements);
    const matched = ours.filter((span) => this.nearest(this.statements, span)).length;
    return matched >= ours.length * LEAST_MATCHED;
  }

  calls(unit: Unit): number | undefined {
    const counter = this.nearest(this.functions, unit.body) ?? this.nearest(this.functions, unit);
    return counter?.value;
  }

  statement(span: Span): number {
    return this.nearest(this.statements, span)?.value ?? 0;
  }

  reached(decision: Decision): number | undefined {
    return decision.kind === 'logical' ? this.firstOperand(decision) : undefined;
  }

  arms(decision: Decision): (number | undefined)[] {
    const { kind, arms } = decision;
    const given = this.nearest(this.branches.get(ISTANBUL_BRANCH_TYPES[kind]) ?? [], decision)?.value;
    if (this.isOwnReport && given?.length === arms.length) return given;
    if (kind === 'logical') return arms.map((arm) => this.firstOperand(arm));
    const counts = arms.map((_, index) => given?.[index]);
    return kind === 'switch' ? lessFallThrough(counts, arms, this.file.source) : counts;
  }

  private firstOperand({ start, end }: Span): number | undefined {
    const operand = this.operands[firstFrom(this.operands, start)];
    return operand && operand.start < end ? operand.value : undefined;
  }

  /** Of the counters that start on the span's line, the closest: a source map may have moved them a little. */
  private nearest<T>(counters: Counter<T>[], span: Span): Counter<T> | undefined {
    const { lines } = this.file;
    const line = lines.lineAt(span.start);
    const first = firstFrom(counters, span.start);
    const near = counters.slice(
      Math.max(first - 1, 0),
      Math.max(firstFrom(counters, span.start + 1), first + 1),
    );
    const startGap = (counter: Span): number => Math.abs(counter.start - span.start);
    const endGap = (counter: Span): number => Math.abs(counter.end - span.end);
    return near
      .filter(({ start }) => lines.lineAt(start) === line)
      .sort((a, b) => startGap(a) - startGap(b) || endGap(a) - endGap(b))[0];
  }

  private counters<T>(entries: [Range, T][]): Counter<T>[] {
    const { lines } = this.file;
    return entries
      .filter(([loc]) => loc.start.line >= 1 && loc.start.line <= lines.count)
      .map(([{ start, end }, value]) => ({ start: lines.offsetAt(start), end: lines.offsetAt(end), value }))
      .sort((a, b) => a.start - b.start);
  }
}
