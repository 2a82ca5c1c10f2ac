/**
 * Each clue hands out blame, the more the better it fits, among the lines that could be behind it.
 * docs/compare.md explains the method.
 */
import { getOrAdd } from '../common/get-or-add';
import { groupBy } from '../common/group-by';
import type { Input, Profile } from '../profile/profile';
import { decisiveClues, findClues } from './clues';
import type { Suspect } from './comparison';
import { type Contrast, contrastOf } from './contrast';
import type { Event } from './events';
import { type Grounds, reasonFor } from './reasons';
import { LineIndex } from './relations';
import { type Line, UnitSites } from './sites';

/** A clue that fits half as well hands out a 64th as much. */
const SHARPNESS = 6;
/** Running a line is a clue of its own: a line of this many tokens gets as much from it as a clue hands out. */
const TOKENS_PER_CLUE = 40;

/** Even `break` can be wrong, so every line counts as this many tokens longer. */
const LEAST_SIZE = 4;

/** Times the inputs of B that show it, since one cause for all of them is likelier than one for each few. */
const weightOf = ({ fit, inB }: Event): number => fit ** SHARPNESS * inB;
/** More code has more room for a fault. */
const sizeOf = ({ tokens }: Line): number => LEAST_SIZE + tokens.length;

/** One entry for each line that a failing input ran, the likeliest to be at fault first. */
export function rankSuspects(profile: Profile, passing: Input[], failing: Input[]): Suspect[] {
  return suspectsOf(
    contrastOf(profile, { name: 'passed', inputs: passing }, { name: 'failed', inputs: failing }),
  );
}

export function suspectsOf(contrast: Contrast): Suspect[] {
  const units = measuredUnits(contrast);
  const lines = units.flatMap((unit) => unit.lines);
  const ledger = new Ledger();
  for (const line of lines) {
    const [event] = line.sites;
    ledger.blame(line.number, (weightOf(event) * sizeOf(line)) / TOKENS_PER_CLUE, { line, event });
  }

  const clues = findClues(contrast, units);
  const index = new LineIndex(lines);
  for (const clue of clues) {
    const { event } = clue;
    const stakes = index.relatedTo(clue).map(({ line, relation, closeness }) => {
      // A line can be behind a clue only in the inputs that ran it.
      const reach = Math.min(line.sites[0].inB / event.inB, 1);
      return { line, relation, stake: closeness * sizeOf(line) * reach };
    });
    const perStake = (clue.share * weightOf(event)) / stakes.reduce((sum, { stake }) => sum + stake, 0);
    for (const { line, relation, stake } of stakes) {
      ledger.blame(line.number, stake * perStake, { line, event, clue, relation });
    }
  }

  // Where the sets part without exception, those decisions share as much blame as all else together.
  const decisive = decisiveClues(clues);
  const each = ledger.total / decisive.length;
  for (const clue of decisive) {
    const line = clue.outcomes[0].site.line!;
    ledger.blame(line.number, each, { line, event: clue.event, clue, relation: 'decides' });
  }

  // A statement's first line stands for all of it, so its later lines come last.
  for (const line of lines) {
    for (const event of line.sites)
      ledger.blame(line.at.file.lines.lineAt(event.span.start), 0, { line, event });
  }
  return ledger.suspects(contrast);
}

function measuredUnits(contrast: Contrast): UnitSites[] {
  const units = contrast.units.filter(({ b }) => b.length > 0).map((at) => new UnitSites(at, contrast));
  for (const [file, inFile] of groupBy(units, ({ at }) => at.file)) {
    const inner = groupBy(
      file.units.toSorted((x, y) => x.start - y.start),
      ({ parent }) => parent,
    );
    for (const unit of inFile) unit.findLines(inner.get(unit.at.unitIndex) ?? []);
  }
  return units;
}

interface Entry {
  line: number;
  blame: number;
  /** The largest single amount, and what it was for. */
  most: number;
  grounds: Grounds;
}

/** Blame by file and line; several functions may share a line. */
class Ledger {
  total = 0;
  private readonly files = new Map<string, Map<number, Entry>>();

  blame(line: number, amount: number, grounds: Grounds): void {
    const entries = getOrAdd(this.files, grounds.line.at.file.path, () => new Map<number, Entry>());
    const entry = getOrAdd(entries, line, () => ({ line, blame: 0, most: 0, grounds }));
    entry.blame += amount;
    this.total += amount;
    if (amount > entry.most) Object.assign(entry, { most: amount, grounds });
  }

  suspects(contrast: Contrast): Suspect[] {
    const ranked = [...this.files.values()]
      .flatMap((entries) => [...entries.values()])
      .sort((x, y) => y.blame - x.blame);
    return ranked.map(({ line, blame, grounds }) => ({
      file: grounds.line.at.file.path,
      line,
      score: blame / ranked[0].blame,
      reason: reasonFor(contrast, grounds),
    }));
  }
}
