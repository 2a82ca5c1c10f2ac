/** Joins what the threads of a recording told into one model. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  emptyModel,
  type HazardStep,
  Numbered,
  type SharedModel,
  type Use,
} from '../../profile/shared/model';
import { type Fact, FACTS_EXTENSION, type HazardFact, type SiteFact } from '../../runtime/shared/facts';
import { MAX_THREADS_PER_ENTRY } from '../../runtime/shared/names';
import { hazardsOf } from './hazards';

type FactOf<Kind> = Extract<Fact, { is: Kind }>;

export interface Gathered {
  model: SharedModel;
  notes: string[];
  /** Whether any file with probes ran. */
  sawProbes: boolean;
}

/** One thread's facts. */
class Journal {
  readonly start: FactOf<'start'>;
  readonly threads = new Map<number, FactOf<'thread'>>();
  readonly variables = new Map<number, FactOf<'variable'>>();
  readonly sites = new Map<number, SiteFact>();
  readonly facts: Fact[];

  constructor(text: string) {
    // The last line is empty, or was being written when the process was killed.
    this.facts = text
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line) as Fact);
    this.start = this.facts[0] as FactOf<'start'>;
    for (const fact of this.facts) {
      if (fact.is === 'thread') this.threads.set(fact.id, fact);
      if (fact.is === 'variable') this.variables.set(fact.id, fact);
      if (fact.is === 'site') this.sites.set(fact.id, fact);
    }
  }

  all<Kind extends Fact['is']>(kind: Kind): FactOf<Kind>[] {
    return this.facts.filter((fact): fact is FactOf<Kind> => fact.is === kind);
  }

  /** A buffer is one variable for all the threads of its process, whatever each calls it. */
  keyOf(variable: number): string {
    const { name, origin, buffer } = this.variables.get(variable)!;
    return buffer === undefined ? `${name} ${origin}` : `${this.start.process} ${buffer}`;
  }
}

export function gatherFacts(dir: string): Gathered {
  const journals = readdirSync(dir)
    .filter((file) => file.endsWith(FACTS_EXTENSION))
    .map((file) => new Journal(readFileSync(join(dir, file), 'utf8')))
    .filter(({ start }) => start)
    .sort((a, b) => a.start.process.localeCompare(b.start.process) || a.start.worker - b.start.worker);
  const builder = new ModelBuilder(journals);
  return {
    model: builder.build(),
    notes: [...new Set(journals.flatMap((journal) => journal.all('note').map(({ text }) => text)))],
    sawProbes: journals.some((journal) => journal.all('probed').length > 0),
  };
}

class ModelBuilder {
  private readonly model = emptyModel('program');
  private readonly threads = new Numbered(this.model.threads);
  private readonly variables = new Numbered(this.model.variables);
  private readonly threadIndexes = new Map<FactOf<'thread'>, number>();
  private readonly origins: string[] = [];
  private readonly entryCounts = new Map<string, number>();
  /** By `keyOf`: the name that it first had, which for a buffer is that of the thread nearest to the main one. */
  private readonly firstNames = new Map<string, FactOf<'variable'>>();

  constructor(private readonly journals: Journal[]) {
    for (const journal of journals) {
      for (const [id, variable] of journal.variables) {
        if (!this.firstNames.has(journal.keyOf(id))) this.firstNames.set(journal.keyOf(id), variable);
      }
    }
  }

  build(): SharedModel {
    const { model } = this;
    const [uses, decisions, decisionUses] = [
      new Numbered(model.uses),
      new Numbered(model.decisions),
      new Numbered(model.decisionUses),
    ];
    const conditions = new Numbered(model.conditions);
    const shared = this.sharedKeys();
    for (const journal of this.journals) {
      const facts = journal.all('use').filter(({ variable }) => shared.has(journal.keyOf(variable)));
      for (const fact of facts.sort((a, b) => a.thread - b.thread)) {
        const { file, line, function: name, decision, feeds = [] } = journal.sites.get(fact.site)!;
        const [variable, thread] = [
          this.variableOf(journal, fact.variable),
          this.threadOf(journal, fact.thread),
        ];
        const use: Use = { variable, thread, function: name, file, line, isWrite: fact.isWrite };
        uses.add(Object.values(use).join(), () => use);
        model.conditions[
          conditions.add(`${variable},${thread}`, () => ({ variable, thread, isOnly: true }))
        ].isOnly &&= !!decision;
        for (const [start, end] of [...(decision ? [decision] : []), ...(fact.isWrite ? [] : feeds)]) {
          const part = {
            ...use,
            decision: decisions.add(`${start},${end},${file}`, () => ({ file, start, end })),
          };
          decisionUses.add(Object.values(part).join(), () => part);
        }
      }
    }
    const found = this.journals.flatMap((journal) =>
      journal.all('hazard').map((fact) => ({
        kind: fact.kind,
        variable: this.variableOf(journal, fact.variable),
        steps: this.stepsOf(journal, fact),
      })),
    );
    this.makeNamesUnique();
    model.hazards = hazardsOf(
      found.map((hazard) => ({ ...hazard, variable: model.variables[hazard.variable].name })),
    );
    return model;
  }

  /** The variables that more than one thread of some process has used. */
  private sharedKeys(): Set<string> {
    const shared = new Set<string>();
    const firstUsers = new Map<string, FactOf<'thread'>>();
    for (const journal of this.journals) {
      for (const use of journal.all('use')) {
        const key = journal.keyOf(use.variable);
        const thread = journal.threads.get(use.thread)!;
        const first = firstUsers.get(`${journal.start.process} ${key}`);
        if (thread.isMany || (first && first !== thread)) shared.add(key);
        if (!first) firstUsers.set(`${journal.start.process} ${key}`, thread);
      }
    }
    return shared;
  }

  private variableOf(journal: Journal, id: number): number {
    const { name, origin, type = 'unknown' } = this.firstNames.get(journal.keyOf(id))!;
    const index = this.variables.add(`${name} ${origin}`, () => ({ name, type }));
    this.origins[index] = origin.replace(/:0$/, '');
    return index;
  }

  private threadOf({ start, threads }: Journal, id: number): number {
    const fact = threads.get(id)!;
    if (this.threadIndexes.has(fact)) return this.threadIndexes.get(fact)!;
    const isMain = fact.isTop && start.worker === 0;
    const entry = fact.isTop && !isMain ? `worker ${start.script}` : fact.entry;
    const count = (this.entryCounts.get(entry) ?? 0) + 1;
    this.entryCounts.set(entry, count);
    const isMany = fact.isMany || count > MAX_THREADS_PER_ENTRY;
    const name = isMany ? `${entry}#${MAX_THREADS_PER_ENTRY + 1}+` : count > 1 ? `${entry}#${count}` : entry;
    this.threadIndexes.set(
      fact,
      this.threads.add(name, () => ({ id: name, entry, isMain })),
    );
    return this.threadIndexes.get(fact)!;
  }

  private stepsOf(own: Journal, { steps }: HazardFact): HazardStep[] {
    return steps.map(({ action, thread, site, worker = own.start.worker }) => {
      const journal = this.journals.find(
        ({ start }) => start.process === own.start.process && start.worker === worker,
      )!;
      const { file, line, function: name } = journal.sites.get(site)!;
      return {
        thread: this.model.threads[this.threadOf(journal, thread)].id,
        function: name,
        action,
        file,
        line,
      };
    });
  }

  private makeNamesUnique(): void {
    const counts = new Map<string, number>();
    for (const { name } of this.model.variables) counts.set(name, (counts.get(name) ?? 0) + 1);
    this.model.variables.forEach((variable, index) => {
      if (counts.get(variable.name)! > 1) variable.name += ` @${this.origins[index]}`;
    });
  }
}
