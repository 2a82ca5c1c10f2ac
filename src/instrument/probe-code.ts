import type { NumberedProbe } from '../graph/probe';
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
}

/** Writes the expressions that probes consist of. */
export class ProbeCode {
  constructor(readonly context: ProbeContext) {}

  /** What the register holds for a path. With slots, it is the slot's index. */
  numberOf(path: number): number {
    const { storage } = this.context;
    return storage.kind === 'slots' ? storage.base + path : path;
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

  of(probe: NumberedProbe<Site>): string {
    const { register, held, isEager } = this.context;
    switch (probe.kind) {
      case 'step': {
        const step = this.step(probe);
        if (isEager) return `${this.count(register, -1)},${this.countAndFlag(step)}`;
        return probe.holds ? `${this.count(held!, -1)},${this.countAndFlag(assignment(held!, step))}` : step;
      }
      case 'restart':
        return this.end(probe.increment) + this.begin(probe.path!);
      case 'enter-finally':
        return `let ${SET_ASIDE};${assignment(SET_ASIDE, register)};${this.end(null)}${this.begin(probe.path!)}`;
      case 'leave-finally': {
        const resume = assignment(register, SET_ASIDE);
        return this.end(probe.increment) + (isEager ? resume : this.count(resume, -1));
      }
      case 'tally':
        return this.countAndFlag(this.numberOf(probe.path!), probe.by);
    }
  }

  begin(path: number): string {
    const set = assignment(this.context.register, this.numberOf(path));
    return this.context.isEager ? this.countAndFlag(set) : set;
  }

  private step({ site, increment, path }: NumberedProbe<Site>): string {
    const { register } = this.context;
    // After `+=`, V8 forgets the last function that still awaits an inferred name; give it a dummy to forget.
    if (site.followsFunction) return `${register}+=0?()=>0:${increment}`;
    // A constant is half the bytecode of a sum, and V8 inlines functions by their size.
    return path === null ? `${register}+=${increment}` : assignment(register, this.numberOf(path));
  }

  /** Counts the path that ends by an edge with this increment, or where it stands. Ends in a comma, unless empty. */
  private end(increment: number | null): string {
    const { register, isEager } = this.context;
    if (increment === null) return isEager ? '' : `${this.count(register)},`;
    return `${isEager ? `${this.count(register, -1)},` : ''}${this.count(`${register}+${increment}`)},`;
  }
}
