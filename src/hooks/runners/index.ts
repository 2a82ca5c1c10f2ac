/** Runs in every process, so it only watches for runners; each adapter is a bundle that loads on sight. */
import { AsyncResource } from 'node:async_hooks';
import { loadBundle } from '../../common/load-bundle';
import { INSIDE_NODE_TEST } from '../inherited';
import { afterRequire, hookLoaders } from '../loaders';
import type { Recorder } from '../recorder-handle';
import { matching } from '../transforms';
import { asInfo, type RunnerName } from './test-details';

interface Adapters {
  'node-test': typeof import('./node-test-adapter.entry');
  mocha: typeof import('./mocha-adapter.entry');
  jest: typeof import('./jest-adapter.entry');
  vitest: typeof import('./vitest-adapter.entry');
  'other-coverage': typeof import('./other-coverage-adapter.entry');
  'other-loaders': typeof import('./other-loaders-adapter.entry');
}

const RUNNER_SCRIPT =
  /node_modules[\\/](?:\.bin[\\/]_?(mocha|jest|vitest)$|(mocha|jest|vitest)[\\/](?:bin[\\/]|vitest\.mjs))/;
const MOCHA = /[\\/]mocha[\\/]lib[\\/]mocha\.c?js$/;
const JEST =
  /[\\/](?:jest-(runtime|runner)[\\/]build[\\/]index|jest-(circus)[\\/]build[\\/](?:runner|[\w-]+[\\/]jestAdapter))\.js$/;
const VITEST = /[\\/]vitest[\\/]dist[\\/](?:chunks|vendor)[\\/]/;
const JITI = /[\\/]jiti[\\/](?:dist[\\/]jiti\.c?js|lib[\\/]jiti-hooks\.mjs)$/;
const ESM = /node_modules[\\/]esm[\\/]esm\.js$/;
const OTHER_COVERAGE =
  /node_modules[\\/](?:(nyc)[\\/]index|(c8)[\\/]lib[\\/]commands[\\/](?:report|check-coverage)|(jest-config)[\\/]build[\\/]index)\.js$/;

function adapter<Name extends keyof Adapters>(name: Name): Adapters[Name] {
  return loadBundle(`${name}-adapter.cjs`);
}

/** Called once in every process and worker thread. */
export function attachRunners(recorder: Recorder): void {
  const runner = runnerOfProcess();
  if (runner && !recorder.owner) recorder.report(`sighting.${runner}`, asInfo({ type: 'sighting', runner }));
  if (process.execArgv.includes('--experimental-test-coverage') && !recorder.owner)
    recorder.note("Node's own coverage counted our probes, so its figures for this run are wrong.");
  if (process.env.PATH_SPECTRA_ADAPTERS === 'explicit') return;

  if (!recorder.owner) {
    if (process.env.NODE_TEST_CONTEXT && !process.env[INSIDE_NODE_TEST])
      adapter('node-test').attachNodeTest();
    onFirstNodeTest((first) => adapter('node-test').attachNodeTest(first));
    afterRequire(matching(MOCHA, 'mocha'), (module) => adapter('mocha').patchMocha(module));
    afterRequire(matching(OTHER_COVERAGE, 'nyc', 'c8', 'jest'), (module) => {
      const [, nyc, c8, jest] = OTHER_COVERAGE.exec(module.filename)!;
      adapter('other-coverage').turnOff(nyc ?? c8 ?? jest, module);
    });
  }
  attachOwnLoaders();
}

/** Jest, Vitest and jiti load code by themselves, so they need an adapter for the probes even when tests are no inputs. */
export function attachOwnLoaders(): void {
  afterRequire(matching(JEST, 'jest'), (module) => {
    const [, part, circus] = JEST.exec(module.filename)!;
    adapter('jest').patchJest(part ?? circus, module);
  });
  hookLoaders(matching(JITI, 'jiti'), (_file, source) => adapter('other-loaders').jitiWithProbes(source));
  hookLoaders(matching(ESM, 'esm'), (_file, source) => adapter('other-loaders').esmAsItIs(source));
  // Vitest's workers load many of its modules, and none that needs the edit.
  if (process.env.VITEST && process.send) return;
  hookLoaders(matching(VITEST, 'vitest'), (file, source) =>
    source.includes(" from 'vite';") ? adapter('vitest').withPlugin(source, file) : source,
  );
}

export function runnerOfProcess(): RunnerName | undefined {
  if (process.execArgv.includes('--test')) return 'node:test';
  const match = process.argv[1]?.includes('node_modules') ? RUNNER_SCRIPT.exec(process.argv[1]) : null;
  return (match?.[1] ?? match?.[2]) as RunnerName | undefined;
}

/**
 * Nothing tells us that node:test was imported, and an async hook would slow every promise of every program.
 * But its tests are async resources, and their constructor assigns this field.
 */
function onFirstNodeTest(then: (first: object) => void): void {
  const field = 'pendingSubtests';
  Object.defineProperty(AsyncResource.prototype, field, {
    configurable: true,
    set(this: Record<string, unknown>, value: unknown) {
      Reflect.deleteProperty(AsyncResource.prototype, field);
      this[field] = value;
      then(this);
    },
  });
}
