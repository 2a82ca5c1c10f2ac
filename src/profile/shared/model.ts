/**
 * Who touches what, from which thread, under which decision. It is kept in a profile's `details.shared`,
 * whether it came from a running program or from ArchViMP's files. Numbers index the model's own lists.
 */
export interface SharedModel {
  /** Hazards are looked for only in a program. */
  source: 'program' | 'archvimp';
  threads: SharedThread[];
  variables: SharedVariable[];
  decisions: SharedDecision[];
  /** One for each variable, thread, place and direction, however often it ran. */
  uses: Use[];
  /** The uses that are part of a decision. */
  decisionUses: (Use & { decision: number })[];
  /** For a variable and a thread, where known: whether every use is part of a decision. */
  conditions: { variable: number; thread: number; isOnly: boolean }[];
  hazards: Hazard[];
  /** The source text of the lines that are named, by `file:line`, where it could be read. */
  lines: Record<string, string>;
}

export interface SharedThread {
  /** Unique: ArchViMP's id, or a task's name, such as `deposit` or `deposit#2`. */
  id: string;
  entry: string;
  isMain: boolean;
}

export interface SharedVariable {
  /** Unique. The text before the first dot names the struct or object that it belongs to. */
  name: string;
  type: string;
}

export interface SharedDecision {
  file: string;
  start: number;
  end: number;
}

/** The file is empty and the line is 0 where a trace does not say. */
export interface SharedPlace {
  file: string;
  line: number;
}

export interface Use extends SharedPlace {
  variable: number;
  thread: number;
  function: string;
  isWrite: boolean;
}

export type HazardKind = 'lost-update' | 'check-then-act' | 'data-race';

export interface Hazard {
  kind: HazardKind;
  variable: string;
  /** Where the stale value was read; in a data race, the access that reads, or else the earlier write. */
  read: SharedPlace;
  /** Where the same task wrote or acted; in a data race, the write. */
  write: SharedPlace;
  /** One sentence. */
  message: string;
  /** One order of events that the run went through. */
  interleaving: HazardStep[];
}

export interface HazardStep extends SharedPlace {
  thread: string;
  function: string;
  action: 'reads' | 'checks' | 'suspends' | 'writes' | 'acts';
}

export function placeKey({ file, line }: SharedPlace): string {
  return `${file}:${line}`;
}

export function emptyModel(source: SharedModel['source']): SharedModel {
  return {
    source,
    threads: [],
    variables: [],
    decisions: [],
    uses: [],
    decisionUses: [],
    conditions: [],
    hazards: [],
    lines: {},
  };
}

/** Gives each distinct key one item in a list. */
export class Numbered<T> {
  private readonly indexes = new Map<string, number>();

  constructor(readonly items: T[] = []) {}

  find(key: string): number | undefined {
    return this.indexes.get(key);
  }

  add(key: string, make: () => T): number {
    let index = this.indexes.get(key);
    if (index === undefined) this.indexes.set(key, (index = this.items.push(make()) - 1));
    return index;
  }
}
