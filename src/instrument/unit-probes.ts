import type { NumberedProbe } from '../graph/probe';
import { countersName, heldName, registerName, RUNTIME } from '../runtime/names';
import type { Site } from '../syntax/plan';
import { assignment } from './edits';
import type { Storage } from './layout';
import type { NumberedUnit } from './numbered-unit';
import { Layer, type Placer, type Temporary } from './placer';
import { ProbeCode } from './probe-code';

export const OPEN_EARLY = '__covo';
export const SHARED_TEMPORARY: Temporary = { name: '__covT', isLocal: false };
const LOCAL_TEMPORARY: Temporary = { name: '__covt', isLocal: true };

export interface FileProbes {
  id: string;
  placer: Placer;
  /** How many registers have been lent to asides. */
  lent: number;
  /** The runtime is sure to be there, as it is not in code that was instrumented ahead of time. */
  hasRuntime: boolean;
}

export function placeUnitProbes(
  file: FileProbes,
  numbered: NumberedUnit,
  index: number,
  storage: Storage,
): void {
  const { plan, mode, probes, asides } = numbered;
  const counters = countersName(file.id, plan.early !== 'no');
  const opened = plan.early === 'called' ? `(${counters}||${OPEN_EARLY}())` : counters;
  const held = mode === 'guarded' && plan.suspends ? heldName(index) : undefined;
  const temporary = plan.unit.kind === 'module' ? SHARED_TEMPORARY : LOCAL_TEMPORARY;
  const isEager = mode === 'eager';
  const register = registerName(index, isEager, storage.kind === 'table' ? storage.table : undefined);
  const code = new ProbeCode({ counters, storage, register, held, isEager });

  placeAll(file.placer, probes, code, temporary);
  if (mode !== 'none') wrapBody(file.placer, numbered, code, opened, temporary);
  if (file.hasRuntime) shieldFromWith(file, numbered, code, temporary);

  for (const { probes, first, borrower } of asides) {
    const lent = borrower ? file.lent++ : -1;
    const aside = new ProbeCode({
      counters: opened,
      storage,
      register: `${opened}.lent[${lent}]`,
      held: undefined,
      isEager: true,
    });
    placeAll(file.placer, probes, aside, SHARED_TEMPORARY);
    // The register's old value waits among the arguments, in case the expression is inside itself.
    if (borrower) {
      const open = `${opened}.giveBack(${lent},${aside.context.register},(${aside.begin(first)},`;
      file.placer.around(borrower, `(${open}`, ')))');
    }
  }
}

function placeAll(
  placer: Placer,
  probes: NumberedProbe<Site>[],
  code: ProbeCode,
  temporary: Temporary,
): void {
  const { counters } = code.context;
  for (let index = 0; index < probes.length; index++)
    placer.place(probes[index].site, code.of(probes[index]), temporary, counters);
}

function wrapBody(
  placer: Placer,
  { plan, mode, probes }: NumberedUnit,
  code: ProbeCode,
  opened: string,
  temporary: Temporary,
): void {
  const { counters, register, held } = code.context;
  const first = code.numberOf(0);
  const ensureOpen = opened === counters ? '' : `${opened},`;
  const wrap = (open: string, close: string): void =>
    placer.wrap(plan.body, Layer.Unit, plan.endsInDirective ? `;${open}` : open, close);

  if (mode === 'counter') {
    const count = ensureOpen + code.count(first);
    return plan.bodyIsExpression ? wrap(`(${count},`, ')') : wrap(`${count};`, '');
  }
  const needsTemporary = temporary.isLocal && probes.some(({ site }) => NEEDS_TEMPORARY.has(site.kind));
  const variables = register + (held ? `,${held}` : '') + (needsTemporary ? `,${temporary.name}` : '');
  const begin = ensureOpen + assignment(register, first) + (held ? `,${assignment(held, first)}` : '');
  const count = held || mode === 'eager' ? `${code.count(first)};` : '';
  const open = `var ${variables};${begin};${count}${mode === 'guarded' ? 'try{' : ''}`;
  const close = mode === 'guarded' ? `}finally{${code.commit()}}` : '';
  if (plan.bodyIsExpression) wrap(`{${open}return `, `${close}}`);
  else wrap(open, close);
}

const NEEDS_TEMPORARY = new Set(['after', 'truthy-value', 'present']);

/**
 * Inside `with (object)`, each of our names would first be asked of the object, which may be a proxy.
 * A second `with` answers for them. It is handed over through the global object, the one thing that
 * can be reached there without a name.
 */
function shieldFromWith(
  file: FileProbes,
  { plan, mode }: NumberedUnit,
  code: ProbeCode,
  temporary: Temporary,
): void {
  if (plan.withStatements.length === 0) return;
  const { counters, register, held } = code.context;
  const names = new Set([
    RUNTIME,
    counters,
    SHARED_TEMPORARY.name,
    temporary.name,
    mode !== 'counter' && register,
    held,
  ]);
  const accessors = [...names]
    .filter(Boolean)
    .map((name) => `get ${name}(){return ${name}},set ${name}(v){${name}=v}`);
  for (const { object, body } of plan.withStatements) {
    file.placer.wrap(object, Layer.Scope, `${RUNTIME}.shield((`, `),{__proto__:null,${accessors.join()}})`);
    file.placer.wrap(body, Layer.Scope, `with(function(){return this}().${RUNTIME}.takeShield())`);
  }
}
