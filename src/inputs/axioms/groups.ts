import type { Recorder } from '../../hooks/recorder-handle';
import { type GroupReport, ownerOf, type Verdict } from './protocol';

/** Past this many groups in one axiom, tests are folded by outcome alone. */
const MAX_GROUPS = 2000;

interface Group {
  first: number;
  tests: number;
  verdict?: Verdict;
  counts: Map<number, number>;
}

/** Folds one axiom's tests that had the same outcome and ran the same paths, adding up their counts. */
export class Groups {
  private readonly known = new Map<string, Group>();
  private readonly changed = new Set<Group>();

  constructor(
    private readonly recorder: Recorder,
    private readonly axiom: number,
    private readonly folds: boolean,
  ) {}

  /** `explain` is given for a failing test. It is called only for the first of a group. */
  add(test: number, explain?: () => Verdict): void {
    const counts = this.recorder.take();
    let key = explain ? 'failed' : 'passed';
    let group: Group | undefined;
    if (this.folds) {
      const outcome = key;
      for (let at = 0; at < counts.length; at += 2) key += ` ${counts[at]}`;
      if (this.known.size >= MAX_GROUPS && !this.known.has(key)) key = outcome;
      group = this.known.get(key);
    }
    if (!group) {
      group = { first: test, tests: 0, verdict: explain?.(), counts: new Map() };
      // Showing a value may have run the module's getters.
      if (explain) this.recorder.take();
      if (this.folds) this.known.set(key, group);
    }
    group.tests++;
    for (let at = 0; at < counts.length; at += 2) {
      group.counts.set(counts[at], (group.counts.get(counts[at]) ?? 0) + counts[at + 1]);
    }
    this.changed.add(group);
  }

  /** Writes the new counts to the journal, and says which groups they belong to. */
  flush(): GroupReport[] {
    const reports = [...this.changed].map((group) => {
      const { first, tests, verdict, counts } = group;
      this.recorder.charge(ownerOf(this.axiom, first), [...counts].flat());
      counts.clear();
      group.tests = 0;
      return { first, tests, verdict };
    });
    this.changed.clear();
    return reports;
  }
}
