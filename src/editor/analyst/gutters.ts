/** Coverage in the shape of VS Code's coverage API. */
import type { UnitCounts } from '../../analysis/counts';
import { groupBy } from '../../common/group-by';
import type { Span } from '../../common/lines';
import { firstFrom } from '../../common/search';
import type { DecisionKind, Unit } from '../../graph/unit';
import type { Spot } from './spots';
import type { InputRow, Subject } from './subject';

/** VS Code keeps a record for each pair of a file and a test that ran it, so both are limited. */
const MOST_INPUTS = 2000;
const MOST_PAIRS = 100_000;

/** Their arms hold statements, which have marks of their own; a missed arm is marked at the decision. */
const STATEMENT_DECISIONS = new Set<DecisionKind>(['if', 'switch', 'loop', 'catch']);

export interface StatementGutter {
  spot: Spot;
  count: number;
  branches: { spot?: Spot; count: number; label: string }[];
}

export interface Gutters {
  statements: StatementGutter[];
  functions: { spot: Spot; count: number; name: string }[];
}

export interface FilterChoices {
  inputs: InputRow[];
  /** By file: positions in `inputs` of those that ran it. */
  byFile: Uint16Array[];
}

export function guttersOf(subject: Subject, file: number, counts: UnitCounts[]): Gutters {
  const { units } = subject.profile.files[file];
  const spot = (span: Span): Spot => subject.spot(file, span);
  const inner = groupBy(
    units.toSorted((a, b) => a.start - b.start),
    ({ parent }) => parent,
  );
  // A function within has marks of its own. Under one that covers it, its missed lines would seem half covered.
  const spotIn = (unit: number) => (span: Span) => {
    const children = inner.get(unit) ?? [];
    const next = children.at(firstFrom(children, span.start));
    return spot({ start: span.start, end: next && holds(span, next) ? next.body.start : span.end });
  };
  return {
    statements: units.flatMap((unit, index) => statementGutters(unit, counts[index], spotIn(index))),
    functions: units.flatMap(({ kind, name, nameSpan }, index) =>
      kind === 'function' ? { spot: spot(nameSpan), count: counts[index].calls, name } : [],
    ),
  };
}

function statementGutters(unit: Unit, counts: UnitCounts, spot: (span: Span) => Spot): StatementGutter[] {
  const gutters = unit.statements.map(({ start, headEnd }, index): StatementGutter => {
    return { spot: spot({ start, end: headEnd }), count: counts.statements[index], branches: [] };
  });
  const byStart = new Map(unit.statements.map(({ start }, index) => [start, gutters[index]]));
  let armIndex = 0;
  for (const decision of unit.decisions) {
    const marksArms = !STATEMENT_DECISIONS.has(decision.kind);
    const branches = decision.arms.map((arm) => ({
      spot: marksArms && arm.start < arm.end ? spot(arm) : undefined,
      count: counts.arms[armIndex++],
      label: arm.label,
    }));
    // VS Code knows branches only as parts of a statement.
    const statement = byStart.get(decision.start);
    if (statement) statement.branches.push(...branches);
    else {
      const end = marksArms ? decision.end : decision.start;
      const reached = counts.statements[unit.statements.findLastIndex((each) => holds(each, decision))];
      gutters.push({ spot: spot({ start: decision.start, end }), count: reached ?? counts.calls, branches });
    }
  }
  return gutters;
}

function holds(outer: Span, inner: Span): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

export function filterChoices(subject: Subject): FilterChoices {
  const { files, paths, inputs: all } = subject.profile;
  const inputs = subject.someInputs(all, MOST_INPUTS).items;
  const mostPerFile = MOST_PAIRS / files.length;
  const byFile = files.map((): number[] => []);
  inputs.forEach(({ index }, position) => {
    for (const id of all[index].spectrum.ids) {
      const ran = byFile[paths[id].file];
      if (ran.at(-1) !== position && ran.length < mostPerFile) ran.push(position);
    }
  });
  return { inputs, byFile: byFile.map((positions) => Uint16Array.from(positions)) };
}
