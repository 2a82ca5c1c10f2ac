/** The events that tell B's inputs from A's better than merely getting there does. */
import { groupBy } from '../common/group-by';
import type { Contrast } from './contrast';
import { Event, measure } from './events';
import { type Outcome, type UnitSites } from './sites';

/** How many of a function's outcomes are tried in pairs: the ones that most of B's inputs take. */
const PAIRED_OUTCOMES = 32;

/** Weaker clues than so many are left out, which bounds the time. */
const CLUES_USED = 500;

export interface Clue {
  event: Event;
  unit: UnitSites;
  /** None for a call, one outcome, or two that lie on one path, in order. */
  outcomes: Outcome[];
  /** Below 1 where several clues are ways of saying one thing. */
  share: number;
}

/** The best first. */
export function findClues(contrast: Contrast, units: UnitSites[]): Clue[] {
  const single = units.flatMap((unit) =>
    [...unit.outcomes.values()]
      .filter(({ fit, site }) => fit > site.fit)
      .map((outcome): Clue => ({ event: outcome, unit, outcomes: [outcome], share: 1 })),
  );
  // A function that runs exactly when some outcome is taken is that outcome's doing.
  const explained = new Set(single.map(({ event }) => event.signature));
  const calls = units
    .filter(({ called }) => !explained.has(called.signature))
    .map((unit): Clue => ({ event: unit.called, unit, outcomes: [], share: 1 }));
  return bestOf([...single, ...calls, ...(contrast.pathless ? [] : pairClues(contrast, units))]);
}

/** The outcomes that all of B and none of A take, less those that only ever follow another of them on a path. */
export function decisiveClues(clues: Clue[]): Clue[] {
  const perfect = clues.filter(
    ({ event, outcomes }) => event.fit === 1 && outcomes.length === 1 && outcomes[0].label !== 'interrupted',
  );
  const outcomes = new Set(perfect.map(({ event }) => event));
  const firsts = new Set<Event | undefined>();
  for (const unit of new Set(perfect.map(({ unit }) => unit))) {
    for (const path of unit.at.b) firsts.add(unit.outcomesOn(path).find((outcome) => outcomes.has(outcome)));
  }
  return perfect.filter(({ event }) => firsts.has(event));
}

function bestOf(clues: Clue[]): Clue[] {
  return clues.sort((x, y) => y.event.fit - x.event.fit).slice(0, CLUES_USED);
}

/** Two outcomes on one path, of which each adds something to the other. */
function pairClues(contrast: Contrast, units: UnitSites[]): Clue[] {
  const better = bestOf(
    units.flatMap((unit) =>
      pairsIn(contrast, unit).filter(({ event, outcomes }) => outcomes.every(({ fit }) => event.fit > fit)),
    ),
  );
  const outdone = new Set(
    [...groupBy(better, ({ unit }) => unit)].flatMap(([unit, pairs]) => outdonePairs(contrast, unit, pairs)),
  );
  const telling = better.filter((pair) => !outdone.has(pair));
  return [...groupBy(telling, ({ outcomes }) => outcomes[1].site.line).values()].flatMap((alike) =>
    alike.map((clue) => ({ ...clue, share: 1 / alike.length })),
  );
}

/** The pairs that fit no better than one of their outcomes does with merely reaching the other's decision. */
function outdonePairs(contrast: Contrast, unit: UnitSites, pairs: Clue[]): Clue[] {
  const rivals = pairs.flatMap((pair) => {
    const [x, y] = pair.outcomes;
    return [
      { pair, event: new Event(), outcome: x, site: y.site },
      { pair, event: new Event(), outcome: y, site: x.site },
    ];
  });
  measure(contrast, unit.paths, (path) => {
    const events = new Set(unit.eventsOn(path));
    return rivals
      .filter(({ outcome, site }) => events.has(outcome) && events.has(site))
      .map(({ event }) => event);
  });
  return rivals.filter(({ pair, event }) => event.fit >= pair.event.fit).map(({ pair }) => pair);
}

function pairsIn(contrast: Contrast, unit: UnitSites): Clue[] {
  const chosen = new Map(
    [...unit.outcomes.values()]
      // The only outcome that a decision ever had says nothing of its own.
      .filter(({ inB, paths, site }) => inB > 0 && paths < site.paths)
      .sort((x, y) => y.inB - x.inB || x.inA - y.inA)
      .slice(0, PAIRED_OUTCOMES)
      .map((outcome, index) => [outcome, index]),
  );
  if (chosen.size === 0) return [];
  const byKey = new Array<Event | undefined>(chosen.size ** 2);
  const pairs: Clue[] = [];
  measure(contrast, unit.paths, (path) => {
    // B's paths come first, and only they make new pairs.
    const isOfB = contrast.b.totals.inputs[path.id] > 0;
    const outcomes = unit.outcomesOn(path).filter((outcome) => chosen.has(outcome));
    const indexes = outcomes.map((outcome) => chosen.get(outcome)!);
    const events: Event[] = [];
    for (let second = 1; second < outcomes.length; second++) {
      for (let first = 0; first < second; first++) {
        const key = indexes[first] * chosen.size + indexes[second];
        if (isOfB && !byKey[key]) {
          byKey[key] = new Event();
          pairs.push({ event: byKey[key], unit, outcomes: [outcomes[first], outcomes[second]], share: 1 });
        }
        if (byKey[key]) events.push(byKey[key]);
      }
    }
    return events;
  });
  return pairs;
}
