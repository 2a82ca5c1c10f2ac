/** Where one input goes differently in two versions of a program. */
import { addTo } from '../../common/group-by';
import type { Span } from '../../common/lines';
import { isStatementMark, markIndex } from '../../graph/graph';
import { pathsOf } from '../../graph/paths';
import type { Unit } from '../../graph/unit';
import type { Input, Profile } from '../../profile/profile';
import { sourceWords } from '../words';
import type { Side } from './align';
import { type AlignedFiles, outcomeKey, pairUnit, type UnitPair } from './counterparts';
import type { Parting } from './result';
import { contains } from './tree';

interface Event {
  kind: 'decision' | 'statement' | 'ending';
  /** Where it happens, in both versions; undefined for code that only one has. */
  place: string | undefined;
  outcome: string;
  key: string;
  span: Span;
}

interface Trie {
  event?: Event;
  counts: Record<Side, number>;
  next: Map<string, Trie>;
}

export class Partings {
  private readonly pairs = new Map<Unit, UnitPair | undefined>();
  private readonly fileIndexes: Map<string, number>;

  /** `alignedOf` is asked about files whose text differs. */
  constructor(
    private readonly profiles: Record<Side, Profile>,
    private readonly alignedOf: (path: string) => AlignedFiles | undefined,
  ) {
    this.fileIndexes = new Map(profiles.after.files.map(({ path }, index) => [path, index]));
  }

  /** Spectra don't say what ran first, so partings in edited code lead: the others follow from those. */
  of(inputs: Record<Side, Input>): Parting[] {
    const [before, after] = (['before', 'after'] as const).map((side) =>
      pathsByUnit(this.profiles[side], inputs[side]),
    );
    const found: { parting: Parting; distance: number }[] = [];
    for (const [key, oldPaths] of before) {
      const [oldIndex, unit] = key.split(' ').map(Number);
      const old = this.profiles.before.files[oldIndex];
      const index = this.fileIndexes.get(old.path);
      if (index === undefined) continue;
      const file = this.profiles.after.files[index];
      const aligned = old.hash === file.hash ? undefined : this.alignedOf(old.path);
      if (!aligned && old.hash !== file.hash) continue;
      if (!this.pairs.has(old.units[unit]))
        this.pairs.set(old.units[unit], pairUnit({ before: old.units, after: file.units }, unit, aligned));
      const pair = this.pairs.get(old.units[unit]);
      const newPaths = pair && after.get(`${index} ${pair.index}`);
      if (!newPaths || (!aligned && String(newPaths) === String(oldPaths))) continue;

      const isEdited = (span: Span): boolean =>
        !!aligned?.alignment.edits.some(({ after: { anchor } }) => contains(span, anchor));
      for (const { events, earlier, ...counts } of partingsIn(pair, { before: oldPaths, after: newPaths })) {
        const prefix = events.map(({ span, outcome }) => ({
          line: file.lines.lineAt(span.start),
          outcome,
          text: sourceWords(file.source, span),
        }));
        const last = events.at(-1)!;
        const parting = {
          file: file.path,
          line: prefix.at(-1)!.line,
          function: pair.units.after.name,
          prefix,
          before: earlier,
          ...counts,
        };
        const nearness = [
          isEdited(last.span),
          unit > 0 && isEdited(pair.units.after),
          last.kind !== 'ending',
          !!aligned,
        ];
        found.push({ parting, distance: nearness.reduce((sum, isNear) => sum * 2 + Number(!isNear), 0) });
      }
    }
    return found
      .sort((a, b) => a.distance - b.distance || a.parting.prefix.length - b.parting.prefix.length)
      .map(({ parting }) => parting);
  }
}

type Counted = [number: number, count: number];

function pathsByUnit({ paths }: Profile, { spectrum: { ids, counts } }: Input): Map<string, Counted[]> {
  const byUnit = new Map<string, Counted[]>();
  ids.forEach((id, index) => {
    const { file, unit, number } = paths[id];
    if (counts[index] > 0 && number >= 0) addTo(byUnit, `${file} ${unit}`, [number, counts[index]]);
  });
  return byUnit;
}

function eventsOf(pair: UnitPair, side: Side, number: number): Event[] {
  const unit = pair.units[side];
  const { route, ending } = pathsOf(unit).decode(number);
  const events: Event[] = [];
  const add = (
    kind: Event['kind'],
    id: number | string | undefined,
    outcome: string,
    span: Span,
    key = outcome,
  ): void => {
    const place = id === undefined ? undefined : `${kind} ${id}`;
    events.push({ kind, place, outcome, key: `${place} ${key}`, span });
  };
  let latest: Span = unit.nameSpan;
  for (const { from, edge } of route) {
    if (from && edge.outcome >= 0) {
      const condition = unit.conditions[from.condition];
      add(
        'decision',
        pair.conditions[side][from.condition],
        condition.outcomes[edge.outcome],
        condition,
        outcomeKey(unit, from.condition, edge.outcome),
      );
    }
    for (const index of edge.marks.filter(isStatementMark).map(markIndex)) {
      latest = { start: unit.statements[index].start, end: unit.statements[index].headEnd };
      add('statement', pair.statements[side][index], 'reached', latest);
    }
  }
  if (ending === 'interrupted' || ending === 'throw' || ending === 'return')
    add('ending', '', ending === 'return' ? 'returns' : ending, latest);
  return events;
}

interface Found {
  events: Event[];
  earlier: string[];
  count: number;
  countBefore: number;
}

/** Puts both versions' paths in one trie of the events that both have, and finds where the new ones leave the old. */
function partingsIn(pair: UnitPair, paths: Record<Side, Counted[]>): Found[] {
  const newTrie = (event?: Event): Trie => ({ event, counts: { before: 0, after: 0 }, next: new Map() });
  const root = newTrie();
  const insert = (side: Side): { events: Event[]; count: number }[] =>
    paths[side].map(([number, count]) => {
      const events = eventsOf(pair, side, number);
      let trie = root;
      for (const event of events.filter(({ place }) => place)) {
        if (!trie.next.has(event.key)) trie.next.set(event.key, newTrie(event));
        (trie = trie.next.get(event.key)!).counts[side] += count;
      }
      return { events, count };
    });
  insert('before');

  const found = new Map<string, Found>();
  for (const { events, count } of insert('after')) {
    const parted = partingOf(pair.units.after, root, events);
    if (!parted) continue;
    const prefix = [
      ...events.slice(0, parted.at).filter(({ kind }) => kind === 'decision'),
      events[parted.at],
    ];
    const key = prefix.map(({ span, outcome }) => `${span.start} ${outcome}`).join();
    found.set(key, {
      events: prefix,
      earlier: parted.earlier,
      countBefore: parted.countBefore ?? 0,
      count: count + (found.get(key)?.count ?? 0),
    });
  }
  return [...found.values()];
}

function partingOf(
  unit: Unit,
  root: Trie,
  events: Event[],
): { at: number; earlier: string[]; countBefore?: number } | undefined {
  let trie = root;
  let newDecision: number | undefined;
  for (const [at, event] of events.entries()) {
    if (!event.place) {
      if (event.kind === 'decision') newDecision = at;
      else if (newDecision === at - 1 && isGuarded(unit, events[at - 1].span, event.span))
        return { at: at - 1, earlier: [] };
      continue;
    }
    const next = trie.next.get(event.key)!;
    const rivals = [...trie.next.values()].filter(
      (each) => each.event!.place === event.place && each.counts.before > each.counts.after,
    );
    // An input that used to go both ways may now go one of them in place of the other.
    const hasGained = next.counts.after > next.counts.before && rivals.length > 0;
    if (next.counts.before === 0 || hasGained) {
      const isOwn = event.kind === 'decision' && rivals.length > 0;
      if (!isOwn && newDecision !== undefined) return { at: newDecision, earlier: [] };
      return { at, earlier: rivals.map((each) => each.event!.outcome), countBefore: next.counts.before };
    }
    if (event.kind === 'decision') newDecision = undefined;
    trie = next;
  }
  return undefined;
}

/** True if the statement lies in an arm of the decision that the condition belongs to. */
function isGuarded({ decisions }: Unit, condition: Span, statement: Span): boolean {
  return decisions.some(
    (decision) =>
      contains(decision, condition) &&
      decision.arms.some((arm) => contains(arm, statement) && !contains(arm, condition)),
  );
}
