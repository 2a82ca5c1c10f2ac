import {
  type Hazard,
  type HazardKind,
  type HazardStep,
  placeKey,
  type SharedPlace,
} from '../../profile/shared/model';

export interface FoundHazard {
  kind: HazardKind;
  variable: string;
  steps: HazardStep[];
}

/** One hazard for each variable and pair of lines, in the order of the source. */
export function hazardsOf(found: FoundHazard[]): Hazard[] {
  const hazards = new Map<string, Hazard>();
  // A race of two writes, or an act, says nothing new beside a stale read with its write.
  const isMinor = ({ kind, steps }: FoundHazard): boolean =>
    kind === 'data-race' ? steps.every(({ action }) => action === 'writes') : steps.at(-1)!.action === 'acts';
  const explained = new Set<string>();
  for (const each of [...found.filter((one) => !isMinor(one)), ...found.filter(isMinor)]) {
    const hazard = hazardOf(each);
    const { variable, read, write } = hazard;
    const subject = `${variable} ${placeKey(each.kind === 'data-race' ? write : read)}`;
    const pair = `${variable} ${[placeKey(read), placeKey(write)].sort()}`;
    if (hazards.has(pair) || (isMinor(each) && explained.has(subject))) continue;
    if (!isMinor(each)) explained.add(subject);
    hazards.set(pair, hazard);
  }
  return [...hazards.values()].sort(
    (a, b) =>
      a.write.file.localeCompare(b.write.file) || a.write.line - b.write.line || a.read.line - b.read.line,
  );
}

function hazardOf({ kind, variable, steps }: FoundHazard): Hazard {
  const placeOf = ({ file, line }: SharedPlace): SharedPlace => ({ file, line });
  const [first, other, last] = [steps[0], steps.at(-2)!, steps.at(-1)!];
  const at = ({ file, line }: SharedPlace): string =>
    file === last.file ? `line ${line}` : `${file}:${line}`;
  if (kind === 'data-race') {
    const [read, write] = last.action === 'reads' ? [last, first] : [first, last];
    const message = `Data race on ${variable}: ${read.thread} ${read.action} it at ${placeKey(read)} and ${write.thread} writes it at ${placeKey(write)}, with no Atomics or message between them.`;
    return { kind, variable, read: placeOf(read), write: placeOf(write), message, interleaving: steps };
  }
  const writer = other.thread === first.thread ? `another task of ${other.thread}` : other.thread;
  const story = `${first.thread} ${first.action} it at ${at(first)} and waits, ${writer} writes it at ${at(other)}, and ${last.thread} then`;
  const message =
    kind === 'lost-update'
      ? `Lost update of ${variable}: ${story} writes over that at ${at(last)}.`
      : `Check-then-act on ${variable}: ${story} acts on the old answer at ${at(last)}.`;
  return { kind, variable, read: placeOf(first), write: placeOf(last), message, interleaving: steps };
}
