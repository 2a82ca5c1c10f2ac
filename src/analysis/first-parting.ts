/**
 * When one input behaves in two ways, the first decision that differs is the cause and the later ones its
 * effects. Spectra hold no order, so it is read off the source, following calls by their names.
 */
import { groupBy } from '../common/group-by';
import type { Span } from '../common/lines';
import { pathsOf } from '../graph/paths';
import type { Contrast, RanPath, UnitContrast } from './contrast';
import type { Place } from './coverage';
import { calledAs } from './words';

/** Something that happens in a function, by the offset at which it does: a call, or a decision that differs. */
interface Happening {
  offset: number;
  callee?: UnitContrast;
  place?: Place;
}

export function firstParting(contrast: Contrast): Place | undefined {
  const units = contrast.units.filter(({ b }) => b.length > 0);
  const byName = groupBy(units, ({ unit }) => calledAs(unit));
  const files = [...new Set(units.map(({ file }) => file))];
  const nested = new Map(
    files.flatMap((file) => [...groupBy(file.units, ({ parent }) => file.units[parent])]),
  );
  const calls = new Map(units.map((at) => [at, callsIn(at, nested.get(at.unit) ?? [], byName)]));
  const named = new Set([...calls.values()].flat().map(({ callee }) => callee));
  // A function that nothing calls by name is a callback, and runs about where it is written.
  const callbacks = groupBy(
    units.filter((at) => !named.has(at)),
    ({ file, unit }) => file.units[unit.parent],
  );
  const ran = new Set(units.map(({ unit }) => unit));
  const entries = [...callbacks].flatMap(([parent, held]) => (ran.has(parent) ? [] : held));

  const visited = new Set<UnitContrast>();
  const stack: Happening[] = [...entries, ...units].map((callee) => ({ offset: 0, callee })).reverse();
  for (let next; (next = stack.pop());) {
    const { callee: at, place } = next;
    if (!at) return place;
    if (visited.has(at)) continue;
    visited.add(at);
    const held = (callbacks.get(at.unit) ?? []).map((callee) => ({ offset: callee.unit.end, callee }));
    const inOrder = [...calls.get(at)!, ...held, ...partingsIn(at, contrast)].sort(
      (x, y) => x.offset - y.offset,
    );
    for (const happening of inOrder.reverse()) stack.push(happening);
  }
  return undefined;
}

/** A call happens at its closing parenthesis, after those in its arguments. */
function callsIn(
  { file, unit, b }: UnitContrast,
  nested: Span[],
  byName: Map<string | undefined, UnitContrast[]>,
): Happening[] {
  const ranges = b.flatMap(({ number }) => pathsOf(unit).ranges(number));
  const calls: Happening[] = [];
  const open: { name?: string; start: number }[] = [];
  for (const { 0: token, 1: name, index } of file.source
    .slice(unit.start, unit.end)
    .matchAll(/(?:\b([\w$]+)\s*)?\(|\)/g)) {
    const offset = unit.start + index;
    if (token !== ')') open.push({ name, start: offset });
    const { name: called = '', start = 0 } = (token === ')' && open.pop()) || {};
    const callees = byName.get(called)?.filter((callee) => callee.unit.nameSpan.start !== start);
    const holdsCall = (span: Span): boolean => span.start <= start && start < span.end;
    if (!callees || !ranges.some(holdsCall) || nested.some(holdsCall)) continue;
    calls.push(...callees.map((callee) => ({ offset, callee })));
  }
  return calls;
}

/** The conditions that both sides reach, and that most of B answer as none of A do. */
function partingsIn({ file, unit, a, b }: UnitContrast, { b: side }: Contrast): Happening[] {
  const decisionsOf = ({ steps }: RanPath): { condition: number; key: string }[] =>
    steps.flatMap((step) =>
      step.kind === 'decision' ? { condition: step.condition, key: `${step.condition} ${step.outcome}` } : [],
    );
  const usual = a.flatMap(decisionsOf);
  const [reached, taken] = [
    new Set(usual.map(({ condition }) => condition)),
    new Set(usual.map(({ key }) => key)),
  ];
  const odd = b
    .flatMap((path) =>
      decisionsOf(path).map((decision) => ({ ...decision, inputs: side.totals.inputs[path.id] })),
    )
    .filter(({ condition, key }) => reached.has(condition) && !taken.has(key));
  return [...groupBy(odd, ({ key }) => key).values()]
    .filter((same) => same.reduce((sum, { inputs }) => sum + inputs, 0) > side.inputs.length / 2)
    .map(([{ condition }]) => unit.conditions[condition])
    .map(({ start, end }) => ({ offset: end, place: { file: file.path, line: file.lines.lineAt(start) } }));
}
