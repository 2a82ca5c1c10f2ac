/** What each test should do: what it did on the base version, or what the object's stored outputs say. */
import { join } from 'node:path';
import { UsageError } from '../../common/usage-error';
import { TIMED_OUT } from './process';
import type { SirObject } from './object';
import type { SirTest } from './plan';
import { type Behaviour, digestOf, outputNames } from './run-version';

/** Stored outputs have no exit status. */
export type Expectation = Pick<Behaviour, 'outputs'> & Partial<Behaviour>;

export function storedOutputsFolder(object: SirObject): string | undefined {
  return object.firstFolder('outputs.alt/v0', 'outputs/v0', 'outputs.alt', 'outputs');
}

export function storedExpectations(dir: string, tests: SirTest[], object: SirObject): Expectation[] {
  return tests.map((test) => {
    const outputs = new Map(outputNames(test).map((name) => [name, digestOf(join(dir, name))]));
    if (outputs.get(test.output) !== undefined) return { outputs };
    throw new UsageError(
      `this test has no stored output ${object.shown(join(dir, test.output))}.`,
      test.place,
    );
  });
}

/** Why a test exposes a fault; undefined if it doesn't. Quotes no output, which may hold its input. */
export function differenceOf(actual: Behaviour, expected: Expectation, oracle: string): string | undefined {
  if (actual.status !== expected.status && (expected.status !== undefined || actual.status === TIMED_OUT)) {
    return expected.status ? `${actual.status}, where ${oracle} has ${expected.status}` : actual.status;
  }
  // How far two runs got before they were stopped says nothing.
  if (!actual.status.startsWith('exit') && actual.status === expected.status) return undefined;
  const [name] = [...expected.outputs].find(([name, digest]) => actual.outputs.get(name) !== digest) ?? [];
  return name === undefined ? undefined : `the output ${name} differs from that of ${oracle}`;
}
