import type { Span } from '../common/lines';
import type { Path } from './decode';
import type { DecisionKind, Unit } from './unit';

const INSIDE_EXPRESSIONS = new Set<DecisionKind>([
  'ternary',
  'logical',
  'logical-assignment',
  'optional',
  'default',
]);

/** The statements and conditions that a path runs, less the parts of expressions that it skips. */
export function pathRanges(unit: Unit, path: Path): Span[] {
  const ran: Span[] = path.statements.map((index) => {
    const { start, headEnd } = unit.statements[index];
    return { start, end: headEnd };
  });
  for (const step of path.steps) if (step.kind === 'decision') ran.push(unit.conditions[step.condition]);

  const taken = new Set(path.arms);
  const skipped: Span[] = [];
  let arm = 0;
  for (const { kind, arms } of unit.decisions) {
    for (const span of arms) {
      const wasTaken = taken.has(arm++);
      if (INSIDE_EXPRESSIONS.has(kind)) (wasTaken ? ran : skipped).push(span);
    }
  }
  return subtract(merge(ran), merge(skipped));
}

function merge(spans: Span[]): Span[] {
  const merged: Span[] = [];
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else if (start < end) merged.push({ start, end });
  }
  return merged;
}

function subtract(spans: Span[], holes: Span[]): Span[] {
  const left: Span[] = [];
  let first = 0;
  for (const span of spans) {
    let { start } = span;
    while (first < holes.length && holes[first].end <= start) first++;
    for (let index = first; index < holes.length && holes[index].start < span.end; index++) {
      if (holes[index].start > start) left.push({ start, end: holes[index].start });
      start = holes[index].end;
    }
    if (start < span.end) left.push({ start, end: span.end });
  }
  return left;
}
