import { getOrAdd } from '../common/get-or-add';
import type { Span } from '../common/lines';
import { armMark, statementMark } from '../graph/graph';
import { pathsOf } from '../graph/paths';
import type { Unit } from '../graph/unit';
import { type Input, type Profile, type ProfiledFile, setsOf } from '../profile/profile';
import { isCall } from './counts';
import type { Place } from './coverage';
import { listSets } from './sets';

export interface LineRuns {
  /** False for a line that nothing could run, such as a comment. */
  hasCode: boolean;
  /** In the profile's order, background work included. */
  inputs: { input: Input; count: number }[];
  /** For each set that has inputs: how many of them ran the line, of how many, and how often in all. */
  sets: { name: string; inputs: number; of: number; count: number }[];
}

/** One thing on a line that can run. */
interface Part {
  unit: Unit;
  /** A statement's or an arm's mark, or `CALL`. */
  mark: number;
}

const CALL = -1;

/** Which inputs ran a line, and how often. `file` is spelled as in the profile. */
export function lineRuns(profile: Profile, { file, line }: Place): LineRuns {
  const parts = profile.files.map((each) => (each.path === file ? partsOnLine(each, line) : []));
  const byUnit = new Map<Unit, Map<number, Part>>();
  for (const part of parts.flat())
    getOrAdd(byUnit, part.unit, () => new Map<number, Part>()).set(part.mark, part);
  const partsByPath = profile.paths.map((ref) => {
    if (parts[ref.file].length === 0) return undefined;
    const unit = profile.files[ref.file].units[ref.unit];
    const byMark = byUnit.get(unit);
    return byMark && [...marksOn(unit, ref.number)].flatMap((mark) => byMark.get(mark) ?? []);
  });

  const inputs: LineRuns['inputs'] = [];
  const sets = new Map(
    listSets(profile).map(({ name, inputs: of }) => [name, { name, inputs: 0, of, count: 0 }]),
  );
  for (const input of profile.inputs) {
    const { ids, counts } = input.spectrum;
    const sums = new Map<Part, number>();
    for (let index = 0; index < ids.length; index++) {
      const ran = partsByPath[ids[index]];
      if (ran) for (const part of ran) sums.set(part, (sums.get(part) ?? 0) + counts[index]);
    }
    const count = [...sums.values()].reduce((most, sum) => Math.max(most, sum), 0);
    if (count === 0) continue;
    inputs.push({ input, count });
    for (const name of setsOf(input)) {
      sets.get(name)!.inputs++;
      sets.get(name)!.count += count;
    }
  }
  const hasCode = parts.some(({ length }) => length > 0);
  return { hasCode, inputs, sets: [...sets.values()].filter(({ of }) => of > 0) };
}

function marksOn(unit: Unit, number: number): Set<number> {
  const { statements, arms } = pathsOf(unit).decode(number);
  return new Set([
    ...(isCall(unit, number) ? [CALL] : []),
    ...statements.map(statementMark),
    ...arms.map(armMark),
  ]);
}

/** The statements and functions that start on a line; else the arms that do; else what it is the middle of. */
function partsOnLine({ units, lines }: ProfiledFile, line: number): Part[] {
  const text = lines.lineText(line);
  if (/^\s*($|\/\/|\/\*.*\*\/\s*$)/.test(text)) return [];
  const start = lines.offsetAt({ line, column: 0 });
  const startsHere = (span: Span): boolean => span.start >= start && span.start < start + text.length;
  const first = start + text.search(/\S/);
  const statementPart = (unit: Unit, index: number): Part => ({ unit, mark: statementMark(index) });
  const armPart = (unit: Unit, index: number): Part => ({ unit, mark: armMark(index) });
  const callPart = (unit: Unit): Part => ({ unit, mark: CALL });

  const near = units.filter((unit) => unit.start <= start + text.length && unit.end >= start);
  const starting = near.flatMap((unit) => [
    ...(unit.kind === 'function' && (startsHere(unit) || startsHere(unit.nameSpan)) ? [callPart(unit)] : []),
    ...unit.statements.flatMap((span, index) => (startsHere(span) ? statementPart(unit, index) : [])),
  ]);
  if (starting.length > 0) return starting;

  const arms = near.flatMap((unit) =>
    unit.decisions
      .flatMap((decision) => decision.arms)
      .map((span, index) => ({ span, part: armPart(unit, index) })),
  );
  const startingArms = arms.filter(({ span }) => span.start < span.end && startsHere(span));
  if (startingArms.length > 0) return startingArms.map(({ part }) => part);

  const around = [
    ...near.flatMap((unit) => [
      ...(unit.kind === 'function' ? [{ span: unit, part: callPart(unit) }] : []),
      ...unit.statements.map((span, index) => ({ span, part: statementPart(unit, index) })),
    ]),
    ...arms,
  ].filter(({ span }) => span.start <= first && first < span.end);
  const size = ({ span }: { span: Span }): number => span.end - span.start;
  return around
    .sort((a, b) => size(a) - size(b))
    .slice(0, 1)
    .map(({ part }) => part);
}
