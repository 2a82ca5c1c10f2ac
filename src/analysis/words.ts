import type { Span } from '../common/lines';
import type { Step } from '../graph/decode';
import type { Unit } from '../graph/unit';
import { formatCount } from './figures';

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

/** Such as `1 input` or `3 inputs`. */
export function counted(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** An arm by its number in the unit, with the span of its decision's head, such as `if (a)`. */
export function armStep(unit: Unit, arm: number): { decision: number; span: Span; label: string } {
  let decision = 0;
  let rest = arm;
  while (rest >= unit.decisions[decision].arms.length) rest -= unit.decisions[decision++].arms.length;
  const { start, end, arms } = unit.decisions[decision];
  const headEnd = Math.min(end, ...arms.map((each) => (each.start > start ? each.start : end)));
  return { decision, span: { start, end: headEnd }, label: arms[rest].label };
}

const TOKEN = /\/\/.*|\/\*[^]*?(?:\*\/|$)|(["'])(?:\\.|(?!\1)[^\\\n])*\1|[\p{ID_Continue}$#]+|\S/gu;

/** Names, numbers, strings and single signs, without comments. Rough: a regular expression counts by its signs. */
export function tokensOf(code: string): string[] {
  return (code.match(TOKEN) ?? []).filter((token) => !/^\/[/*]/.test(token));
}

/** `Parser.next` is called as `next`, and `Parser.constructor` as `Parser`. */
export function calledAs({ name }: Unit): string | undefined {
  return name.startsWith('(') ? undefined : name.split(/[. ]/).findLast((part) => part !== 'constructor');
}
