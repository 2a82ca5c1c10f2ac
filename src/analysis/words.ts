import type { Span } from '../common/lines';
import type { Step } from '../graph/decode';
import type { Unit } from '../graph/unit';

const LONGEST = 60;

/** A stretch of source on one line, cut short if it is long. */
export function sourceWords(source: string, { start, end }: Span): string {
  const words = source.slice(start, end).replace(/\s+/g, ' ').trim();
  return words.length > LONGEST ? `${words.slice(0, LONGEST - 1)}…` : words;
}

/** A decision's condition, or the statement that was interrupted, or failing that the function's name. */
export function stepSpan(unit: Unit, step: Step): Span {
  if (step.kind === 'decision') {
    const { start, end } = unit.conditions[step.condition];
    return { start, end };
  }
  const statement = unit.statements[step.statement];
  return statement ? { start: statement.start, end: statement.headEnd } : unit.nameSpan;
}

export function stepOutcome(unit: Unit, step: Step): string {
  return step.kind === 'decision' ? unit.conditions[step.condition].outcomes[step.outcome] : 'interrupted';
}

/** Such as "`end < start` false". */
export function stepWords(source: string, unit: Unit, step: Step): string {
  return `\`${sourceWords(source, stepSpan(unit, step))}\` ${stepOutcome(unit, step)}`;
}

/** Such as `1 input` or `3 inputs`. */
export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en-US')} ${noun}${count === 1 ? '' : 's'}`;
}
