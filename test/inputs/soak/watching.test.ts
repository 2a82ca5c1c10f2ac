import { expect, test } from 'vitest';
import { DriftWatch } from '../../../src/inputs/soak/drift';
import { IterationLog } from '../../../src/inputs/soak/iteration-log';
import { LeakWatch } from '../../../src/inputs/soak/leaks';
import { Floors, isSustained } from '../../../src/inputs/soak/trend';

const noise = (call) => ((call * 7919) % 1009) * 20;

test.each([
  ['steady growth', true, (call) => 40 * call],
  ['growth after a large start-up', true, (call) => Math.min(call, 100) * 1e6 + 40 * call],
  ['growth under a saw-tooth', true, (call) => (call % 300) * 5000 + 40 * call],
  ['an array that grows in steps', true, (call) => 8 * 1.5 ** Math.ceil(Math.log(call) / Math.log(1.5))],
  ['noise', false, () => 0],
  ['a cache that fills late', false, (call) => 500 * Math.min(call, 70_000)],
  ['one late step', false, (call) => (call > 60_000 ? 5e6 : 0)],
  ['a long saw-tooth', false, (call) => (call % 34_000) * 500],
])('%s is a leak: %s', (_, isLeak, bytesAt) => {
  const floors = new Floors();
  for (let call = 1; call <= 100_000; call++) floors.add(call, bytesAt(call) + noise(call));
  expect(isSustained(floors.growth(), { threshold: 4, noise: 48_000 })).toBe(isLeak);
});

test.each([
  ['a switch for good', 301, (iteration) => (iteration > 300 ? 1 : 0)],
  [
    'a path that starts to run now and then',
    305,
    (iteration) => (iteration > 300 && iteration % 5 === 0 ? 1 : 0),
  ],
  ['start-up', undefined, (iteration) => (iteration < 4 ? 1 : 0)],
  ['a rare path', undefined, (iteration) => (iteration % 150 === 0 ? 1 : 0)],
  ['a phase that has ended', undefined, (iteration) => (iteration > 500 && iteration < 900 ? 1 : 0)],
  ['phases', undefined, (iteration) => Math.floor(iteration / 200) % 2],
  [
    'a cache that has filled',
    undefined,
    (iteration) => (iteration > 300 ? 1 : 0),
    (iteration) => 100 * Math.min(iteration, 300),
  ],
])('%s drifts at %s', (_, expected, pathAt, memoryAt = () => 0) => {
  const watch = new DriftWatch();
  for (let iteration = 1; iteration <= 1000; iteration++)
    watch.add(iteration, new Map([[pathAt(iteration), 1]]), memoryAt(iteration));
  expect(watch.drift()?.iteration).toBe(expected);
});

test.each([
  [0, 1],
  [150, 0],
])('slow growth beside %i bytes of new code a call makes %i leaks', (codePerCall, count) => {
  const watch = new LeakWatch({});
  const handles = { descriptors: 0, timers: 0, processes: 0, threads: 0 };
  for (let call = 1; call <= 2000; call++)
    watch.add(1, { heap: 50 * call, code: codePerCall * call, external: 0, handles });
  expect(watch.leaks(watch.suspects())).toHaveLength(count);
});

test('a log keeps a bounded number of iterations and samples, and exact totals', () => {
  const log = new IterationLog({ name: 'a' });
  for (let iteration = 1; iteration <= 100_000; iteration++) {
    log.add(
      new Map([[iteration % 7, 2]]),
      iteration % 100 === 0 ? { kind: 'failure', text: 'threw' } : undefined,
    );
  }
  expect(log.kept().length).toBeLessThan(320);
  expect(log.series().samples.length).toBeLessThanOrEqual(300);
  expect(log.series().samples.at(-1).iteration).toBe(100_000);
  expect([...log.total.values()].reduce((sum, count) => sum + count)).toBe(200_000);
  expect(log.observations()).toMatchObject([{ kind: 'failure', iteration: 100, count: 1000 }]);
});
