import { setImmediate as settle } from 'node:timers/promises';
import { isArmMark, markIndex } from '../../../src/graph/graph';
import { pathsOf } from '../../../src/graph/paths';
import { instrument } from '../../../src/instrument/instrument';
import { countersInProcess } from '../in-process';
import { generateProgram, seededRandom } from './generate';
import { armEvent, newCall, statementEvent, traced } from './tracer';

/** What generated programs call: it answers at random, throws at random, and writes everything down. */
function world(seed) {
  const random = seededRandom(seed + 1);
  const effects = [];
  let fuel = 40;
  const show = (value) =>
    value instanceof Error
      ? value.name
      : typeof value === 'object' || typeof value === 'function'
        ? typeof value
        : String(value);
  const log = (...values) => (effects.push(values.map(show).join()), values[0]);
  const v = () => log([0, 1, 1, 2, null, undefined, ''][random(7)]);
  const risky = () => {
    if (random(3) === 0) throw log('thrown');
    return v();
  };
  const rarelyRisky = () => (random(4) ? v() : risky());
  const iterable = (make) => ({
    [Symbol.iterator]: () => ({
      next: () => (rarelyRisky(), { value: make(), done: fuel-- <= 0 || random(3) === 0 }),
      return: () => (risky(), {}),
    }),
  });
  const record = () => ({ p: v(), q: v() });
  const thing = (depth = 0) => {
    if (random(3) === 0 || depth > 2) return undefined;
    const method = function () {
      return risky() && { v: 1 };
    };
    return { v: v(), o: thing(depth + 1), m: random(3) ? method : undefined };
  };
  // Drives what a call returned: steps a generator and leaves it in any state, and hears a promise out.
  const use = (result) => {
    if (result instanceof Promise) result.then(log, log);
    if (!result?.next) return v();
    // Always started, as an argument counts as given only when the body begins.
    for (let steps = 1 + random(5), method = 'next'; steps > 0; steps--) {
      const step = result[method](1);
      if (step instanceof Promise) step.then(({ done }) => log(done), log);
      method = ['next', 'next', 'next', 'return', 'throw'][random(5)];
    }
    return v();
  };
  const later = () => [() => new Promise(() => {}), () => Promise.reject(1), v, v, v][random(5)]();
  const box = {
    get p() {
      return rarelyRisky();
    },
    set p(_) {
      rarelyRisky();
    },
  };
  const go = () => fuel-- > 0 && random(4) > 0;
  return {
    effects,
    names: {
      log,
      v,
      risky,
      go,
      use,
      later,
      thing,
      record,
      box,
      items: () => iterable(v),
      records: () => iterable(record),
    },
  };
}

export async function effectsOf(code, seed, extra = {}) {
  const { effects, names } = world(seed);
  const all = { ...names, ...extra };
  try {
    new Function(...Object.keys(all), code)(...Object.values(all));
  } catch (error) {
    if (error instanceof SyntaxError) throw error;
    names.log('uncaught', error);
  }
  await settle();
  return effects;
}

function tally(entries) {
  const counts = {};
  for (const [events, count] of entries)
    if (events.length > 0) counts[events.join(' ')] = (counts[events.join(' ')] ?? 0) + count;
  return Object.fromEntries(Object.entries(counts).filter(([, count]) => count !== 0));
}

/** Runs one random program three ways. Returns what the plain and traced runs say, and what the probes say. */
export async function runThreeWays(seed) {
  const source = generateProgram(seed);
  const { code, units, bases } = instrument(source, 'program.cjs');
  const counters = countersInProcess(bases);
  const effects = await effectsOf(code, seed, { __cov: counters.runtime });
  const decoded = counters.take().map(({ unit, number, count }) => {
    const { statements, decisions } = units[unit];
    const arms = decisions.flatMap((decision) =>
      decision.arms.map((_, index) => armEvent(decision.kind, decision, index)),
    );
    const marks = pathsOf(units[unit])
      .decode(number)
      .route.flatMap(({ edge }) => edge.marks);
    return [
      marks.map((mark) =>
        isArmMark(mark) ? arms[markIndex(mark)] : statementEvent(statements[markIndex(mark)]),
      ),
      count,
    ];
  });

  const starts = units.flatMap((unit) => pathsOf(unit).graph.starts);
  const restarts = new Set(starts.filter(({ kind }) => kind === 'catch').map(({ at }) => at));
  const paths = [];
  const tracedEffects = await effectsOf(traced(source, restarts), seed, {
    call: () => newCall(paths),
    state: {},
  });
  const plainEffects = await effectsOf(source, seed);
  // Where a graph had to be cut, paths come in pieces, and only their events can be compared.
  const isCut = starts.some(({ kind }) => kind === 'cut');
  const compared = (entries) =>
    tally(isCut ? entries.flatMap(([events, count]) => events.map((event) => [[event], count])) : entries);
  return {
    source,
    expected: {
      effects: plainEffects,
      tracedEffects: plainEffects,
      paths: compared(paths.map((path) => [path, 1])),
    },
    actual: { effects, tracedEffects, paths: compared(decoded) },
  };
}
