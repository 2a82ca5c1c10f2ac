/** Turns what another tool counted into counts of our own statements, arms and functions. */
import type { Span } from '../../common/lines';
import { firstFrom } from '../../common/search';
import { CALL_FRAGMENT, markFragment } from '../../graph/fragments';
import { armMark, statementMark } from '../../graph/graph';
import type { Decision, Unit } from '../../graph/unit';
import type { ProfiledFile } from '../profile';

/** What one report says of one file. Undefined is "it doesn't say". */
export interface Evidence {
  calls(unit: Unit): number | undefined;
  statement(span: Span): number;
  /** How often the decision was reached, where that can differ from the statement around it. */
  reached(decision: Decision): number | undefined;
  /** By arm. */
  arms(decision: Decision): (number | undefined)[];
}

export interface Fragments {
  /** By unit: pairs of a fragment's number and its count. */
  counts: [number, number][][];
  /** Arms of decisions that were reached, of which the report says nothing. */
  unknownArms: number;
}

export function fragmentsOf({ units, source }: ProfiledFile, evidence: Evidence): Fragments {
  let unknownArms = 0;
  const counts = units.map((unit): [number, number][] => {
    const calls = unit.kind === 'function' ? evidence.calls(unit) : undefined;
    if (calls === 0) return [];
    const statements = unit.statements.map((span) => evidence.statement(span));
    const known = new UnitEvidence(unit, source, statements, calls ?? statements[0] ?? 0);
    const arms = unit.decisions.flatMap((decision) =>
      known.arms(decision, evidence.arms(decision), evidence.reached(decision)),
    );
    unknownArms += arms.filter((count) => count === undefined).length;
    const all: [number, number][] = [
      [CALL_FRAGMENT, known.calls],
      ...statements.map((count, index): [number, number] => [markFragment(statementMark(index)), count]),
      ...arms.map((count, index): [number, number] => [markFragment(armMark(index)), count ?? 0]),
    ];
    return all.filter(([, count]) => count > 0);
  });
  return { counts, unknownArms };
}

/** Works out, from the counts around them, the arms that other tools have no counter for. */
class UnitEvidence {
  private readonly statements: (Span & { count: number })[];

  constructor(
    private readonly unit: Unit,
    private readonly source: string,
    counts: number[],
    readonly calls: number,
  ) {
    this.statements = unit.statements
      .map(({ start, end }, index) => ({ start, end, count: counts[index] }))
      .sort((a, b) => a.start - b.start);
  }

  arms(decision: Decision, given: (number | undefined)[], givenReached?: number): (number | undefined)[] {
    if (!given.includes(undefined)) return given;
    const reached = givenReached ?? this.around(decision);
    if (reached === 0) return given.map((count) => count ?? 0);
    const { kind, arms } = decision;
    // An ignore hint took an arm away, so the rest don't add up.
    if (arms.length < 2) return given;
    const counts = [...given];
    if (kind === 'catch') counts[1] ??= this.inside(arms[1])[0]?.count;
    if (kind === 'loop') {
      const turns = counts[0] ?? this.inside(arms[0])[0]?.count;
      const done = Math.max(reached - this.leaving(decision), 0);
      const isDoWhile = this.source.startsWith('do', decision.start);
      return [isDoWhile && turns !== undefined ? Math.max(turns - reached, 0) : turns, done];
    }
    if (counts.filter((count) => count === undefined).length > 1) return counts;
    const rest = counts.reduce((left: number, count) => left - (count ?? 0), reached);
    return counts.map((count) => count ?? Math.max(rest, 0));
  }

  /** The count of the innermost statement around a span; in a parameter, the calls. */
  private around({ start }: Span): number {
    for (let index = firstFrom(this.statements, start + 1) - 1; index >= 0; index--) {
      if (this.statements[index].end > start) return this.statements[index].count;
    }
    return this.calls;
  }

  private inside({ start, end }: Span): UnitEvidence['statements'] {
    return this.statements.slice(firstFrom(this.statements, start), firstFrom(this.statements, end));
  }

  /** How often a loop was left by a statement in it, and not by its test. */
  private leaving(loop: Decision): number {
    let left = 0;
    for (const { start, end, count } of this.inside(loop)) {
      const [, word, label] =
        /^(return|throw|break)\b *([\w$]?)/.exec(this.source.slice(start, Math.min(end, start + 20))) ?? [];
      const isInner = (inner: Decision): boolean =>
        (inner.kind === 'loop' || inner.kind === 'switch') &&
        loop.start < inner.start &&
        inner.start < start &&
        start < inner.end;
      if (word && (word !== 'break' || label || !this.unit.decisions.some(isInner))) left += count;
    }
    return left;
  }
}
