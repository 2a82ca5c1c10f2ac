/** The events that tell B's inputs from A's better than merely getting there does. */
import { groupBy } from '../common/group-by';
import type { Contrast } from './contrast';
import { Event, measurer } from './events';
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
  return perfect.filter(({ event, unit }) =>
    event.paths.some((path) => unit.taken.get(path)!.find((outcome) => outcomes.has(outcome)) === event),
  );
}

function bestOf(clues: Clue[]): Clue[] {
  return clues.sort((x, y) => y.event.fit - x.event.fit).slice(0, CLUES_USED);
}

/** Two outcomes on one path, of which each adds something to the other. */
function pairClues(contrast: Contrast, units: UnitSites[]): Clue[] {
  const measure = measurer(contrast);
  const better = bestOf(
    units.flatMap((unit) => {
      const pairs = pairsIn(unit);
      measure(pairs.map(({ event }) => event));
      return pairs.filter(({ event, outcomes }) => outcomes.every(({ fit }) => event.fit > fit));
    }),
  );
  const rivals = better.map(({ outcomes: [x, y] }) => [bothOf(x, y.site), bothOf(x.site, y)]);
  rivals.forEach(measure);
  const telling = better.filter(({ event }, index) => rivals[index].every(({ fit }) => event.fit > fit));
  return [...groupBy(telling, ({ outcomes }) => outcomes[1].site.line).values()].flatMap((alike) =>
    alike.map((clue) => ({ ...clue, share: 1 / alike.length })),
  );
}

function bothOf(first: Event, second: Event): Event {
  const both = new Event();
  const others = new Set(second.paths);
  for (const path of first.paths) if (others.has(path)) both.add(path);
  return both;
}

function pairsIn(unit: UnitSites): Clue[] {
  const chosen = new Map(
    [...unit.outcomes.values()]
      // The only outcome that a decision ever had says nothing of its own.
      .filter(({ inB, paths, site }) => inB > 0 && paths.length < site.paths.length)
      .sort((x, y) => y.inB - x.inB || x.inA - y.inA)
      .slice(0, PAIRED_OUTCOMES)
      .map((outcome, index) => [outcome, index]),
  );
  const byKey = new Array<Clue | undefined>(chosen.size ** 2);
  const pairs: Clue[] = [];
  // B's paths come first, and only they make new pairs.
  let leftOfB = unit.at.b.length;
  for (const [path, taken] of unit.taken) {
    const isOfB = leftOfB-- > 0;
    const outcomes = taken.filter((outcome) => chosen.has(outcome));
    const indexes = outcomes.map((outcome) => chosen.get(outcome)!);
    for (let second = 1; second < outcomes.length; second++) {
      for (let first = 0; first < second; first++) {
        const key = indexes[first] * chosen.size + indexes[second];
        if (isOfB && !byKey[key]) {
          byKey[key] = { event: new Event(), unit, outcomes: [outcomes[first], outcomes[second]], share: 1 };
          pairs.push(byKey[key]);
        }
        byKey[key]?.event.add(path);
      }
    }
  }
  return pairs;
}
