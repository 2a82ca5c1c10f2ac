/**
 * Breakpoints that stop an input on the pass that takes a given path, however often it comes by on others.
 * The profile says which other paths the input ran. Each is told from the wanted one by a condition that is
 * safe to ask, or by which of two statements ran last; breakpoints that never stop take note of those.
 */
import { getOrAdd } from '../../common/get-or-add';
import type { Span } from '../../common/lines';
import { isFragment } from '../../graph/fragments';
import { pathsOf } from '../../graph/paths';
import type { Profile } from '../../profile/profile';
import type { PathAddress } from '../../report/page/protocol';
import { type Moment, Passes } from './passes';

/** Each depth of the stack has notes of its own, for recursion. */
const NOTES = `((limit) => { Error.stackTraceLimit = Infinity; const { stack } = new Error(); Error.stackTraceLimit = limit; return ((globalThis[Symbol.for('path-spectra.passes')] ??= [])[stack.split('\\n').length] ??= { now: 0 }); })(Error.stackTraceLimit)`;

export interface PlannedBreakpoint {
  offset: number;
  condition?: string;
}

/** Code that holds on the wanted pass and not on some other, and the notes that it reads, by their offset. */
interface Sign {
  test: string;
  notes: [number, string][];
}

/** The first is the one that stops. None if the debugger can't pause near the decision. */
export function breakpointsFor(
  profile: Profile,
  input: number,
  { file, unit: unitIndex, number }: PathAddress,
  decision: Span,
): PlannedBreakpoint[] {
  const { source, units } = profile.files[file];
  const unit = units[unitIndex];
  const passes = new Passes(source, unit, units);
  const path = pathsOf(unit).decode(number);
  const wanted = passes.momentsOf(path);
  const target = wanted.findLastIndex((moment) => {
    const span = moment.decision && unit.conditions[moment.decision.condition];
    return span?.start === decision.start && span.end === decision.end;
  });
  if (target < 0) return [];

  const { ids, counts } = profile.inputs[input].spectrum;
  const lead = JSON.stringify(wanted.slice(0, target + 1));
  const rivals = [...ids].flatMap((id, index) => {
    const other = profile.paths[id];
    if (other.file !== file || other.unit !== unitIndex || isFragment(other.number) || counts[index] <= 0)
      return [];
    const rival = pathsOf(unit).decode(other.number);
    const moments = passes.momentsOf(rival);
    return rival.start === path.start && JSON.stringify(moments.slice(0, target + 1)) === lead
      ? []
      : [moments];
  });

  // Where the outcome can't be asked for in advance, the next statement shows it.
  const next = wanted.slice(target).find(({ at, decision }) => at !== undefined && !decision);
  const [best] = [wanted[target].at, next?.at]
    .filter((stop) => stop !== undefined)
    .map((stop) => {
      const signs = rivals
        .filter((rival) => rival.some(({ at }) => at === stop))
        .map((rival) => signOf(passes, unit.body, { wanted, target, rival, stop }));
      return { stop, signs, doubts: signs.filter((sign) => !sign).length };
    })
    .sort((a, b) => a.doubts - b.doubts);
  return best
    ? planned(
        best.stop,
        best.signs.filter((sign) => sign !== undefined),
      )
    : [];
}

interface Rivalry {
  wanted: Moment[];
  /** Index in `wanted` of the decision. */
  target: number;
  rival: Moment[];
  stop: number;
}

function signOf(passes: Passes, body: Span, rivalry: Rivalry): Sign | undefined {
  const { wanted, target, rival, stop } = rivalry;
  const goesOtherwise = ({ decision: own }: Moment): boolean =>
    rival.some(
      ({ decision }) => decision?.condition === own?.condition && decision?.outcome !== own?.outcome,
    );
  const asked = wanted
    .slice(0, target + 1)
    .findLast((moment) => goesOtherwise(moment) && passes.testOf(moment));
  if (asked?.at === stop) return { test: passes.testOf(asked)!, notes: [] };
  const byOrder = orderSign(passes, body, rivalry);
  if (byOrder || !asked || passes.suspendsIn({ start: asked.at!, end: stop })) return byOrder;
  const name = `_notes.went${asked.decision!.condition}`;
  return { test: `${name} !== false`, notes: [[asked.at!, `${name} = ${passes.testOf(asked)}`]] };
}

/** Going back from the stop, the first statements in which two passes differ tell them apart. */
function orderSign(passes: Passes, body: Span, { wanted, rival, stop }: Rivalry): Sign | undefined {
  const [own, other] = [wanted, rival].map((moments) =>
    moments
      .slice(
        0,
        moments.findIndex(({ at }) => at === stop),
      )
      .flatMap(({ at, decision }) => (at === undefined || decision ? [] : at)),
  );
  let firstShared = stop;
  while (own.length > 0 && own.at(-1) === other.at(-1)) {
    firstShared = own.pop()!;
    other.pop();
  }
  const [mine, theirs] = [own.at(-1), other.at(-1)];
  if (mine === theirs) return undefined;
  const isOnePass = mine !== undefined && theirs !== undefined;
  if (passes.suspendsIn(isOnePass ? { start: Math.min(mine, theirs), end: stop } : body)) return undefined;
  // A pass with nothing before is a later round of a loop, so the round before it ran the first statement too.
  const timeOf = (at: number | undefined): string =>
    `(_notes.${at === undefined ? `before${firstShared}` : `last${at}`} ?? 0)`;
  return {
    test: `${timeOf(mine)} >= ${timeOf(theirs)}`,
    notes: [mine ?? firstShared, theirs ?? firstShared].map((at) => [
      at,
      `_notes.before${at} = _notes.last${at}, _notes.last${at} = ++_notes.now`,
    ]),
  };
}

function planned(stop: number, signs: Sign[]): PlannedBreakpoint[] {
  const notesAt = new Map([[stop, new Set<string>()]]);
  for (const [at, note] of signs.flatMap(({ notes }) => notes))
    getOrAdd(notesAt, at, () => new Set()).add(note);
  const test = [...new Set(signs.map((sign) => sign.test))].join(' && ');
  if (!signs.some(({ notes }) => notes.length > 0)) return [{ offset: stop, condition: test || undefined }];
  return [...notesAt].map(([offset, notes]) => ({
    offset,
    condition: `((_notes) => (${[...notes, offset === stop ? test : 'false'].join(', ')}))(${NOTES})`,
  }));
}
