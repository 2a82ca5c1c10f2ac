/** A path as a debugger sees it: the places where it can pause, and what can be asked there. */
import type { Span } from '../../common/lines';
import type { Path } from '../../graph/decode';
import { isStatementMark, markIndex } from '../../graph/graph';
import type { Unit } from '../../graph/unit';

/** These have no place to pause that is reached once each time that they run. */
const NO_PAUSE = /^(?:(?:for|while|do|try|function|class|async)\b|[\w$]+\s*:|[;{]\s*$)/;
const LOOP = /^(?:for|while|do)\b/;
/** What a statement may do before its condition without changing it. */
const LEAD = /^(?:if\s*\(|return\b|throw\b|[\w$.]+\s*[-+*/]?=(?![=>]))/;
/** Names, literals and operators only: no assignment or count. */
const HARMLESS = /^(?:[\w$.[\]()'"\s*/%&|?:]|[<>]=?|[!=]==?|!|[+-](?![+-]))*$/;
const CALL_OR_TYPE = /[\w$\]).>]\s*\(|\b(?:as|satisfies|await|yield|delete|new)\b|[\w\])]!(?!=)|[<>]{2}=/;

export interface Moment {
  /** The offset at which the debugger pauses for it, if it can. */
  at: number | undefined;
  /** Absent for the start of a statement. */
  decision?: { condition: number; outcome: number };
}

export class Passes {
  constructor(
    private readonly source: string,
    private readonly unit: Unit,
    private readonly units: Unit[],
  ) {}

  momentsOf({ route }: Path): Moment[] {
    return route.flatMap(({ step, edge: { marks } }) => [
      ...(step ? [{ at: this.pauseBefore(step.condition), decision: step }] : []),
      ...marks
        .filter(isStatementMark)
        .map((mark) => ({ at: this.pauseAt(this.unit.statements[markIndex(mark)]) })),
    ]);
  }

  /** Code that says, at the moment's place, whether it will go this way. Undefined if asking could change anything. */
  testOf({ at, decision }: Moment): string | undefined {
    if (at === undefined || !decision) return undefined;
    const { start, end, outcomes } = this.unit.conditions[decision.condition];
    const sign = { true: '!!', false: '!' }[outcomes[decision.outcome]];
    const upToItsEnd = this.source.slice(at, end).replace(LEAD, '');
    if (!sign || !HARMLESS.test(upToItsEnd) || CALL_OR_TYPE.test(upToItsEnd)) return undefined;
    // Compiling may have renamed an import.
    return `(() => { try { return ${sign}(${this.source.slice(start, end)}); } catch { return true; } })()`;
  }

  /** Other calls may run in the middle of such code, and it may go on with another stack. */
  suspendsIn({ start, end }: Span): boolean {
    return /\b(?:await|yield)\b/.test(this.source.slice(start, end));
  }

  private pauseAt({ start, end }: Span): number | undefined {
    const isFunction = this.units.some(
      (each) => each !== this.unit && each.parent >= 0 && each.start === start,
    );
    return isFunction || NO_PAUSE.test(this.source.slice(start, end)) ? undefined : start;
  }

  /** A condition has no place of its own, unless it is the test of a loop. */
  private pauseBefore(condition: number): number | undefined {
    const { statements, conditions } = this.unit;
    const { start, outcomes } = conditions[condition];
    const holder = statements.findLast((each) => each.start <= start && start < each.end);
    if (!holder || outcomes.includes('caught')) return undefined;
    if (!LOOP.test(this.source.slice(holder.start, holder.end))) return this.pauseAt(holder);
    const head = /(?:\bwhile\s*\(|;)\s*([^;{}]*)$/.exec(this.source.slice(holder.start, start));
    return head && outcomes.includes('true') ? start - head[1].length : undefined;
  }
}
