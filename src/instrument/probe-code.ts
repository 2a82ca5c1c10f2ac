import type { Probe, ProbedEdge, ProbedStart } from '../graph/probe';
import type { Site } from '../syntax/plan';
import { assignment } from './edits';
import type { Storage } from './layout';

/** The register that was in use when a finally block began. */
const SET_ASIDE = '__covf';

export interface ProbeContext {
  /** An expression for the file's counters. */
  counters: string;
  storage: Storage;
  register: string;
  /** The variable for the held path; undefined if the code never suspends. */
  held: string | undefined;
  /** The register's path is counted at all times, and each probe moves that count. */
  isEager: boolean;
  increment: (edge: ProbedEdge) => number;
}

/** Writes the expressions that probes consist of. */
export class ProbeCode {
  constructor(readonly context: ProbeContext) {}

  /** What the register holds at the start of a path. With slots, it is the slot's index. */
  numberOf({ edge }: ProbedStart): number {
    return this.base + edge.owed;
  }

  private get base(): number {
    const { storage } = this.context;
    return storage.kind === 'slots' ? storage.base : 0;
  }

  count(path: string | number, by: 1 | -1 = 1): string {
    const { counters, storage } = this.context;
    if (storage.kind === 'table') return `${counters}.tables[${storage.table}].add(${path},${by})`;
    return `${counters}[${path}]${by > 0 ? '++' : '--'}`;
  }

  /** Counts a path where control may leave the unit, which must then be found when the input ends. */
  countAndFlag(path: string | number, by: 1 | -1 = 1): string {
    const { counters, storage } = this.context;
    const flag =
      storage.kind === 'slots' && storage.flag !== undefined
        ? `,${assignment(`${counters}[${storage.flag}]`, 1)}`
        : '';
    return this.count(path, by) + flag;
  }

  /** The last thing that a guarded call does. */
  commit(): string {
    const { register, held } = this.context;
    return (held ? `${this.count(held, -1)},` : '') + this.countAndFlag(register);
  }

  of(probe: Probe<Site>): string {
    const { register, held, isEager } = this.context;
    switch (probe.kind) {
      case 'step': {
        const step = this.step(probe.edge, probe.site);
        if (isEager) return `${this.count(register, -1)},${this.countAndFlag(step)}`;
        return probe.holds ? `${this.count(held!, -1)},${this.countAndFlag(assignment(held!, step))}` : step;
      }
      case 'restart':
        return this.end(probe.edge) + this.begin(probe.start);
      case 'enter-finally':
        return `let ${SET_ASIDE};${assignment(SET_ASIDE, register)};${this.end(null)}${this.begin(probe.start)}`;
      case 'leave-finally': {
        const resume = assignment(register, SET_ASIDE);
        return this.end(probe.edge) + (isEager ? resume : this.count(resume, -1));
      }
      case 'tally':
        return this.countAndFlag(this.numberOf(probe.start) + probe.nth, probe.by);
    }
  }

  begin(start: ProbedStart): string {
    const set = assignment(this.context.register, this.numberOf(start));
    return this.context.isEager ? this.countAndFlag(set) : set;
  }

  private step(edge: ProbedEdge, { followsFunction }: Site): string {
    const { register, increment } = this.context;
    // After `+=`, V8 forgets the last function that still awaits an inferred name; give it a dummy to forget.
    if (followsFunction) return `${register}+=0?()=>0:${increment(edge)}`;
    // A constant is half the bytecode of a sum, and V8 inlines functions by their size.
    const isKnown = edge.to!.kind === 'block' && !Number.isNaN(edge.sum);
    return isKnown ? assignment(register, this.base + edge.sum) : `${register}+=${increment(edge)}`;
  }

  /** Counts the path that ends by `edge`, or where it stands. Ends in a comma, unless empty. */
  private end(edge: ProbedEdge | null): string {
    const { register, isEager, increment } = this.context;
    if (!edge) return isEager ? '' : `${this.count(register)},`;
    return `${isEager ? `${this.count(register, -1)},` : ''}${this.count(`${register}+${increment(edge)}`)},`;
  }
}
