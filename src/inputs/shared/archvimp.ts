import { UsageError } from '../../common/usage-error';
import { emptyModel, Numbered, type SharedModel, type Use } from '../../profile/shared/model';
import { addressOf, BadRow, expectFields, forEachRow, quoted, type TraceRow, traceRowOf } from './rows';

export interface ArchvimpFiles {
  /** The shared-variable list. */
  variables: string;
  /** The execution trace. */
  trace: string;
  /** The execution path log. Without it there are no decisions. */
  paths?: string;
}

/** A trace that never logs returns must not fill memory. */
const MAX_CALL_DEPTH = 2000;
/** Rows stream, but what they name is kept. */
const MAX_DISTINCT = 200_000;
const UNKNOWN = '(unknown)';

export async function readArchvimp(cwd: string, files: ArchvimpFiles): Promise<SharedModel> {
  const reader = new Reader();
  const read = (file: string, readRow: (fields: string[]) => void): Promise<void> =>
    forEachRow(cwd, file, (fields) => {
      readRow(fields);
      reader.refuseTooLarge();
    });
  await read(files.variables, (fields) => reader.listRow(fields));
  if (reader.model.variables.length === 0)
    throw new UsageError('the list has no variables.', { file: files.variables });
  await read(files.trace, (fields) => reader.traceRow(traceRowOf(fields)));
  if (reader.model.threads.length === 0)
    throw new UsageError('the trace has no rows.', { file: files.trace });
  if (files.paths !== undefined) {
    await read(files.paths, (fields) => reader.logRow(fields));
    reader.closeBlock();
  }
  return reader.model;
}

/** Where the execution path log stands. Each of its headings ends those below it. */
interface LogPosition {
  variable?: number;
  thread?: number;
  block?: {
    function: string;
    isConditional: boolean;
    decision?: { start: number; end: number; index?: number };
  };
}

class Reader {
  readonly model = emptyModel('archvimp');
  private readonly variables = new Numbered(this.model.variables);
  private readonly threads = new Numbered(this.model.threads);
  private readonly decisions = new Numbered(this.model.decisions);
  private readonly uses = new Numbered(this.model.uses);
  private readonly decisionUses = new Numbered(this.model.decisionUses);
  private readonly conditions = new Numbered(this.model.conditions);
  private readonly variablesByAddress = new Map<string, Set<number>>();
  private readonly stacks: string[][] = [];
  private log: LogPosition = {};

  refuseTooLarge(): void {
    const { variables, threads, uses, decisions, decisionUses } = this.model;
    const most = Math.max(
      this.variablesByAddress.size,
      variables.length,
      threads.length,
      uses.length,
      decisions.length,
      decisionUses.length,
    );
    if (most <= MAX_DISTINCT) return;
    throw new BadRow(
      `there are more than ${MAX_DISTINCT.toLocaleString('en')} distinct variables, addresses, threads, accesses or decisions. List fewer variables, or split the trace.`,
    );
  }

  listRow(fields: string[]): void {
    expectFields(fields, ['name', '{address}', 'type']);
    const address = addressOf(fields[1]);
    const name = fields[0] || address;
    const variable = this.variables.add(name, () => ({ name, type: fields[2] }));
    this.variablesByAddress.set(
      address,
      (this.variablesByAddress.get(address) ?? new Set<number>()).add(variable),
    );
  }

  traceRow(row: TraceRow): void {
    const thread =
      this.threads.find(row.thread) ??
      this.threads.add(kept(row.thread), () => ({
        id: kept(row.thread),
        entry: UNKNOWN,
        isMain: this.stacks.length === 0,
      }));
    const stack = (this.stacks[thread] ??= []);
    if (row.operation === 'FUNCTIONCALL') {
      const info = this.model.threads[thread];
      if (info.entry === UNKNOWN) info.entry = kept(row.name);
      if (stack.push(row.name) > MAX_CALL_DEPTH) stack.splice(0, MAX_CALL_DEPTH / 2);
    } else if (row.operation === 'FUNCTIONRETURN') {
      const depth = stack.lastIndexOf(row.name);
      if (depth >= 0) stack.length = depth;
    } else if (isAccess(row)) {
      for (const variable of this.variablesByAddress.get(row.address) ?? []) {
        const use = useOf(row, variable, thread, stack.at(-1) ?? this.model.threads[thread].entry);
        this.uses.add(Object.values(use).join(), () => kept(use));
      }
    }
  }

  logRow(fields: string[]): void {
    const { variable, thread, block } = this.log;
    const heading = fields[0].toLowerCase();
    const need = <T>(value: T | undefined, above: string): T => {
      if (value === undefined) throw new BadRow(`this row must come under a "${above}" row.`);
      return value;
    };
    if (['variable', 'thread', 'function'].includes(heading)) this.closeBlock();
    switch (heading) {
      case 'variable':
        this.log = { variable: this.loggedVariable(fields) };
        return;
      case 'thread':
        this.log = { variable: need(variable, 'Variable'), thread: this.loggedThread(fields) };
        return;
      case 'function':
        expectFields(fields, ['Function', 'name']);
        this.log = {
          variable,
          thread: need(thread, 'Thread'),
          block: { function: fields[1], isConditional: false },
        };
        return;
      case 'accesses':
        if (!/^(outside|within)$/i.test(fields[1] ?? ''))
          throw new BadRow('"Accesses" is "outside" or "within".');
        need(block, 'Function').decision = undefined;
        return;
      case 'logicaldecision': {
        const lines = /^START\((\d+)\);?,END\((\d+)\);?,*$/i.exec(fields.slice(1).join());
        if (!lines) throw new BadRow('expected logicalDecision,START(line);,END(line).');
        need(block, 'Function').decision = { start: Number(lines[1]), end: Number(lines[2]) };
        return;
      }
      case 'conditional':
        need(block, 'Function').isConditional = true;
        return;
    }
    if (/^\D/.test(heading))
      throw new BadRow(`${quoted(fields[0])} is neither a heading of the log nor a trace row's time.`);
    const row = traceRowOf(fields);
    const { decision, function: name } = need(block, 'Function');
    if (!decision) return;
    const { start, end } = decision;
    decision.index ??= this.decisions.add(`${row.file},${start},${end}`, () => ({
      file: kept(row.file),
      start,
      end,
    }));
    if (!isAccess(row)) return;
    const use = { ...useOf(row, variable!, thread!, name), decision: decision.index };
    this.decisionUses.add(Object.values(use).join(), () => kept(use));
  }

  closeBlock(): void {
    const { variable, thread, block } = this.log;
    if (!block) return;
    const index = this.conditions.add(`${variable},${thread}`, () => ({
      variable: variable!,
      thread: thread!,
      isOnly: true,
    }));
    this.model.conditions[index].isOnly &&= block.isConditional;
  }

  private loggedVariable(fields: string[]): number {
    expectFields(fields, ['Variable', 'name', '{address}']);
    const atAddress = [...(this.variablesByAddress.get(addressOf(fields[2])) ?? [])];
    const named = this.variables.find(fields[1]);
    const variable = atAddress.length === 0 || atAddress.includes(named!) ? named : atAddress[0];
    if (variable === undefined) {
      throw new BadRow(
        `the variable ${quoted(fields[1])} is not in the shared list. Are the files from one run?`,
      );
    }
    return variable;
  }

  /** Older logs put the id before the entry function. */
  private loggedThread(fields: string[]): number {
    expectFields(fields, ['Thread', 'function', 'id']);
    const thread = this.threads.find(fields[2]) ?? this.threads.find(fields[1]);
    if (thread === undefined) {
      throw new BadRow(`the thread ${quoted(fields[2])} is not in the trace. Are the files from one run?`);
    }
    return thread;
  }
}

function isAccess({ operation }: TraceRow): boolean {
  return operation === 'LOAD' || operation === 'STORE';
}

function useOf({ file, line, operation }: TraceRow, variable: number, thread: number, name: string): Use {
  return { variable, thread, function: name, file, line, isWrite: operation === 'STORE' };
}

/** A field is a slice that holds on to the whole chunk of the file that it came from; a copy does not. */
function kept<T>(value: T): T {
  return structuredClone(value);
}
