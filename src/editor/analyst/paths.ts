import { sourceWords, stepOutcome, stepSpan } from '../../analysis/words';
import type { Span } from '../../common/lines';
import { isFragment } from '../../graph/fragments';
import { pathsOf } from '../../graph/paths';
import { setsOf } from '../../profile/profile';
import type { PathAddress } from '../../report/page/protocol';
import type { Spot } from './spots';
import type { Some, Subject } from './subject';

const MOST_PATHS = 200;

export interface PathDrawing {
  name: Spot;
  whole: Spot;
  ran: Spot[];
  /** The rest of the function. */
  skipped: Spot[];
  steps: { spot: Spot; outcome: string }[];
}

export interface PathChoice {
  address: PathAddress;
  /** Its decisions, in the source's words. */
  words: string;
  /** By set: how many inputs ran it. */
  inputs: [string, number][];
}

export function drawPath(subject: Subject, { file, unit: unitIndex, number }: PathAddress): PathDrawing {
  const { source, units } = subject.profile.files[file];
  const unit = units[unitIndex];
  const spot = (span: Span): Spot => subject.spot(file, span);
  const ran = pathsOf(unit).ranges(number);
  const inBody = ran.filter(({ end }) => end > unit.body.start);
  const skipped = [...inBody, undefined]
    .map((next, index) => ({
      start: inBody[index - 1]?.end ?? unit.body.start,
      end: next?.start ?? unit.body.end,
    }))
    .map(({ start, end }) => ({ start, end: end - declarationLength(source.slice(start, end)) }))
    .filter(({ start, end }) => start < end);
  return {
    name: spot(unit.nameSpan),
    whole: spot(unit),
    ran: ran.map(spot),
    skipped: skipped.map(spot),
    steps: pathsOf(unit)
      .decode(number)
      .steps.map((step) => ({ spot: spot(stepSpan(unit, step)), outcome: stepOutcome(unit, step) })),
  };
}

/** In `const a = f()` only `f()` counts as a statement, but people see the whole as having run. */
function declarationLength(before: string): number {
  const line = before.trimEnd().split(/[\n;]/).at(-1)!;
  return line.endsWith('=') ? line.length + before.length - before.trimEnd().length : 0;
}

/** The paths that ran in one function, the rarest first: those are the ones that people look for. */
export function pathChoices({ profile }: Subject, file: number, unitIndex: number): Some<PathChoice> {
  const { source, units } = profile.files[file];
  const unit = units[unitIndex];
  const runs = new Map<number, { inputs: number; bySet: Map<string, number> }>();
  const isHere = profile.paths.map(
    (path) => path.file === file && path.unit === unitIndex && !isFragment(path.number),
  );
  for (const input of profile.inputs) {
    input.spectrum.ids.forEach((id, index) => {
      if (!isHere[id] || input.spectrum.counts[index] <= 0) return;
      const run = runs.get(id) ?? { inputs: 0, bySet: new Map<string, number>() };
      runs.set(id, run);
      run.inputs++;
      for (const set of input.sets.length > 0 ? input.sets : setsOf(input)) {
        run.bySet.set(set, (run.bySet.get(set) ?? 0) + 1);
      }
    });
  }
  const rarest = [...runs].sort(([, a], [, b]) => a.inputs - b.inputs).slice(0, MOST_PATHS);
  const items = rarest.map(([id, { bySet }]): PathChoice => {
    const address = profile.paths[id];
    const words = pathsOf(unit)
      .decode(address.number)
      .steps.map((step) => `${sourceWords(source, stepSpan(unit, step))}: ${stepOutcome(unit, step)}`);
    return { address, words: words.join('  →  ').slice(0, 400) || 'no decisions', inputs: [...bySet] };
  });
  return { items, total: runs.size };
}
