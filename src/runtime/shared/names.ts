/** What the views show: sites, named variables and named threads. Their number does not grow with the run. */
import { tell } from './facts';
import { type FileTable, type FunctionInfo, METHOD_EFFECTS, type SiteInfo } from './table';

/** Later tasks of one entry function count as one thread. */
export const MAX_THREADS_PER_ENTRY = 32;
/** Keeps a linked list from being named `list.next.next.next...`. */
const MAX_NAME_DEPTH = 3;

let lastId = 0;

export class Thread {
  readonly #id = ++lastId;
  #isTold = false;

  constructor(
    private readonly entry: string,
    private readonly isTop: boolean,
    private readonly isMany: boolean,
  ) {}

  get id(): number {
    if (!this.#isTold)
      tell({ is: 'thread', id: this.#id, entry: this.entry, isTop: this.isTop, isMany: this.isMany });
    this.#isTold = true;
    return this.#id;
  }
}

const threadsByEntry = new Map<string, Thread[]>();

/** Filled in with the place where the task next suspends. */
export interface Pause {
  task: Task;
  site: Site | undefined;
}

export class Task {
  pause: Pause | undefined = undefined;
  #thread: Thread | undefined;

  /** The parent and the grandparent are kept as their `born`, so that a chain of tasks can be freed. */
  constructor(
    private readonly entry: FunctionInfo | undefined,
    readonly born: number,
    /** When it was set going: for a callback, that is when the call that holds it began. */
    readonly started = born,
    readonly parent = -1,
    readonly grandparent = -1,
  ) {}

  get thread(): Thread {
    if (this.#thread) return this.#thread;
    if (!this.entry) return (this.#thread = new Thread('main', true, false));
    const { name } = this.entry;
    let threads = threadsByEntry.get(name);
    if (!threads) threadsByEntry.set(name, (threads = []));
    if (threads.length <= MAX_THREADS_PER_ENTRY) {
      threads.push(new Thread(name, false, threads.length === MAX_THREADS_PER_ENTRY));
    }
    return (this.#thread = threads[threads.length - 1]);
  }
}

/** A name for all the cells that play one part, such as the `balance` of every `Account`. */
export class Variable {
  isShared = false;
  type: string | undefined = undefined;
  readonly #id = ++lastId;
  #isTold = false;
  readonly #fields = new Map<string, Variable>();
  /** Uses are told only once two tasks have met in one object, since most variables never get there. */
  #untold: [Thread, Site, boolean][] = [];

  constructor(
    readonly name: string,
    readonly origin: string,
    private readonly depth = 0,
    private readonly buffer?: number,
  ) {}

  get id(): number {
    if (!this.#isTold) this.#tell();
    return this.#id;
  }

  get canNameValue(): boolean {
    return this.depth < MAX_NAME_DEPTH;
  }

  field(key: string): Variable {
    let field = this.#fields.get(key);
    if (!field)
      this.#fields.set(key, (field = new Variable(`${this.name}.${key}`, this.origin, this.depth + 1)));
    return field;
  }

  setType(type: string): void {
    this.type = type;
    if (this.#isTold) this.#tell();
  }

  addUse(thread: Thread, site: Site, isWrite: boolean): void {
    if (this.isShared) tell({ is: 'use', variable: this.id, thread: thread.id, site: site.id, isWrite });
    else this.#untold.push([thread, site, isWrite]);
  }

  share(): void {
    this.isShared = true;
    for (const use of this.#untold.splice(0)) this.addUse(...use);
  }

  #tell(): void {
    this.#isTold = true;
    tell({
      is: 'variable',
      id: this.#id,
      name: this.name,
      origin: this.origin,
      type: this.type,
      buffer: this.buffer,
    });
  }
}

/** V8 keeps one copy of each property name, and so compares two of them by address. */
const interned = (text: string): string => Object.keys({ [text]: 0 })[0];

const labelled = new Map<string, Variable>();

export class Site {
  readonly key: string;
  readonly isQuiet: boolean;
  readonly isDereferenced: boolean;
  readonly isUpdate: boolean;
  readonly isTest: boolean;
  readonly effect: string;
  readonly arity: number;
  readonly isSize: boolean;
  readonly offset: number;
  readonly step: number;
  via: Site | undefined = undefined;
  /** The variable of its latest access. */
  variable: Variable | undefined = undefined;
  readonly #id = ++lastId;
  #isTold = false;
  #label: Variable | undefined;
  #owner: Variable | undefined;
  #field: Variable | undefined;
  /** By thread: 1 for a read, 2 for a write. The fields below keep the latest entry at hand. */
  readonly #seen = new Map<Variable, Map<Thread, number>>();
  #noted: Variable | undefined;
  #threads: Map<Thread, number> | undefined;
  #thread: Thread | undefined;
  #bits = 0;

  constructor(
    private readonly table: FileTable,
    readonly info: SiteInfo,
  ) {
    // Copied, since the shapes of `info` vary and these are read on every access.
    this.key = interned(info.key ?? '');
    this.isQuiet = info.isQuiet ?? false;
    this.isDereferenced = info.isDereferenced ?? false;
    this.isUpdate = info.isUpdate ?? false;
    this.effect = METHOD_EFFECTS.get(this.key) ?? '';
    this.arity = info.arity ?? 0;
    this.isSize = this.key === 'length' || this.key === 'size';
    this.offset = info.offset ?? 0;
    this.step = info.step;
    this.isTest = info.decision !== undefined;
  }

  get id(): number {
    if (!this.#isTold) {
      const { line, decision, step } = this.info;
      const { name, steps } = this.table.functions[this.info.function];
      tell({
        is: 'site',
        id: this.#id,
        file: this.table.path,
        line,
        function: name,
        decision,
        feeds: steps[step].feeds,
      });
    }
    this.#isTold = true;
    return this.#id;
  }

  /** The variable that the source's own words name. */
  get label(): Variable {
    if (this.#label) return this.#label;
    const { label, declared } = this.info;
    const origin = `${this.table.path}:${declared ?? 0}`;
    const key = `${label} ${origin}`;
    if (!labelled.has(key)) labelled.set(key, new Variable(label, origin));
    return (this.#label = labelled.get(key)!);
  }

  /** What to call an object that is first seen here. */
  get objectName(): Variable {
    const holder = this.via?.key ? this.via.variable : undefined;
    return holder?.canNameValue ? holder : this.label;
  }

  fieldOf(owner: Variable): Variable {
    if (owner !== this.#owner) this.#field = (this.#owner = owner).field(this.key);
    return this.#field!;
  }

  note(variable: Variable, { thread }: Task, isWrite: boolean): void {
    const bit = isWrite ? 2 : 1;
    if (variable === this.#noted && thread === this.#thread && this.#bits & bit) return;
    if (variable !== this.#noted) {
      this.#noted = variable;
      this.#threads = this.#seen.get(variable);
      if (!this.#threads) this.#seen.set(variable, (this.#threads = new Map()));
    }
    const seen = this.#threads!.get(thread) ?? 0;
    this.#thread = thread;
    this.#bits = seen | bit;
    if (seen & bit) return;
    this.#threads!.set(thread, seen | bit);
    variable.addUse(thread, this, isWrite);
  }
}
