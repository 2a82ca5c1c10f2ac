import type { Unit } from '../graph/unit';
import type { Layout } from '../runtime/counters';
import { countersName, ID_LENGTH, RUNTIME } from '../runtime/names';
import { walkFile } from '../syntax/module';
import { applyWraps, type Edited, stringLiteral } from './edits';
import { layOut } from './layout';
import { type NumberedUnit, numberUnit } from './numbered-unit';
import { Layer, Placer } from './placer';
import { type FileProbes, OPEN_EARLY, placeUnitProbes, SHARED_TEMPORARY } from './unit-probes';

export interface InstrumentOptions {
  /** Names the file's counters: ten letters or digits. */
  id?: string;
  /**
   * For code that is instrumented ahead of time, and so must also run without us. Returns text that the
   * code hands to the runtime, so that its counts can be read wherever it runs.
   */
  embed?: (model: FileModel) => string;
}

export interface FileModel {
  units: Unit[];
  /** By unit: its first slot, or `-1 - table` for one that counts in a hash table. */
  bases: number[];
}

export type Instrumented = FileModel & Edited;

/** Adds probes to JavaScript, TypeScript or JSX, on the lines that it has. */
export function instrument(source: string, fileName: string, options: InstrumentOptions = {}): Instrumented {
  const { id = '0'.repeat(ID_LENGTH), embed } = options;
  const numbered: NumberedUnit[] = [];
  const unterminated = walkFile(source, fileName, (unit) => (numbered[unit.index] = numberUnit(unit)));
  const { layout, storage } = layOut(numbered);
  const model: FileModel = {
    units: numbered.map(({ plan }) => plan.unit),
    bases: storage.map((each) => (each.kind === 'slots' ? each.base : -1 - each.table)),
  };
  const hasCode = model.units.some(
    ({ kind, statements, decisions }) => kind === 'function' || statements.length + decisions.length > 0,
  );
  if (!hasCode) return { ...model, code: source, insertions: [] };

  const placer = new Placer();
  const file: FileProbes = { id, placer, lent: 0, hasRuntime: !embed };
  numbered.forEach((unit, index) => placeUnitProbes(file, unit, index, storage[index]));
  for (const span of unterminated) placer.wrap(span, Layer.Semicolon, '', ';');

  const open = openCall(id, layout, embed?.(model));
  const runsEarly = numbered.some(({ plan }) => plan.early !== 'no');
  placer.wrap(numbered[0].plan.body, Layer.File, prologue(id, open, runsEarly));
  return { ...model, ...applyWraps(source, placer.wraps) };
}

function openCall(id: string, { scanned, flagged, tables }: Layout, embedded: string | undefined): string {
  const call = `${RUNTIME}.open("${id}",${scanned},[${flagged.join()}],${tables}`;
  if (embedded === undefined) return `${call})`;
  const standIn = `{lent:[],none:[],giveBack:(a,b,c)=>c,tables:[${'{add(){}},'.repeat(tables)}]}`;
  return `typeof ${RUNTIME}=="object"?${call},${stringLiteral(embedded)}):${standIn}`;
}

function prologue(id: string, open: string, runsEarly: boolean): string {
  const counters = countersName(id);
  if (!runsEarly) return `const ${counters}=${open};var ${SHARED_TEMPORARY.name};`;
  const early = countersName(id, true);
  return `var ${early},${SHARED_TEMPORARY.name};function ${OPEN_EARLY}(){return ${early}=${open}}const ${counters}=${OPEN_EARLY}();`;
}
