/** A test run that recorded nothing must not pass for one that covered nothing. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '../../common/usage-error';
import type { RunnerName } from '../../hooks/runners/test-details';
import type { TestReports } from './test-reports';

const EXPLICIT: Record<RunnerName, string> = {
  'node:test': 'run the tests with: node --import path-spectra/node-test --test',
  mocha: 'add to .mocharc.json: "require": ["path-spectra/mocha"]',
  jest: `add to Jest's configuration: testRunner: 'path-spectra/jest-runner', setupFiles: ['path-spectra/jest-setup'], transform: { '\\\\.[jt]sx?$': ['path-spectra/jest-transform', { inner: 'babel-jest' }] }`,
  vitest: `add to Vitest's configuration (3.1 or later): plugins: [pathSpectra()], with import { pathSpectra } from 'path-spectra/vitest'`,
};

const RUNNER_WORD =
  /(?:^|[\s/\\])_?(mocha|jest|vitest)(?:\.[cm]?js|\.cmd)?(?=\s|$)|(?:node|tsx)"?\s+(?:-\S*\s+(?:[^-\s]\S*\s+)?)*--test(?=\s|$)/;

export interface RunFacts {
  command: string[];
  root: string;
  /** Some probe ran. */
  hits: boolean;
}

export function refuseEmptyRun(
  { entries, sightings, partial }: TestReports,
  { command, root, hits }: RunFacts,
): void {
  if (partial) return;
  const results = entries.filter(({ test, info }) => test.role === 'test' || info.outcome === 'failed');
  if (results.length > 0) {
    const ran = results.filter(({ test, info }) => test.role === 'test' && info.outcome !== 'skipped');
    if (hits || ran.length === 0) return;
    throw new UsageError(
      `nothing was recorded: tests ran, but none of them reached an included source file. Check --include and --exclude, and that the tests load the source and not a build of it. If they do, ${EXPLICIT[ran[0].test.runner]}`,
    );
  }
  for (const [runner, trouble] of sightings) {
    const cause = trouble
      ? `${runner} is not as Path Spectra expects: ${trouble}. To do without its internals,`
      : `${runner} started, but no test was seen. If it did run tests,`;
    throw new UsageError(`nothing was recorded: ${cause} ${EXPLICIT[runner]}`);
  }
  const runner = hits ? undefined : runnerNamedBy(command, root);
  if (runner) {
    throw new UsageError(
      `nothing was recorded: the command names ${runner}, but Path Spectra was loaded in none of its processes. Either it did not start, or NODE_OPTIONS was replaced on the way: write NODE_OPTIONS="$NODE_OPTIONS ..." in the script. If that is not the cause, ${EXPLICIT[runner]}`,
    );
  }
}

/** Looks at the command, and at the package's scripts that it names. */
function runnerNamedBy(command: string[], root: string): RunnerName | undefined {
  const scripts = /^(?:npm|pnpm|yarn)\b/.test(command[0]) ? scriptsIn(root) : {};
  const match = RUNNER_WORD.exec([...command, ...command.map((word) => scripts[word] ?? '')].join(' '));
  return match ? ((match[1] ?? 'node:test') as RunnerName) : undefined;
}

function scriptsIn(root: string): Record<string, string> {
  try {
    return (
      (JSON.parse(readFileSync(join(root, 'package.json'), 'utf8')) as { scripts?: Record<string, string> })
        .scripts ?? {}
    );
  } catch {
    // The package manager has said what is wrong with it.
    return {};
  }
}
