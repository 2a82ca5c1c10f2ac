/** SIR's fault matrix: which tests expose which version. */
import { UsageError } from '../../common/usage-error';

export interface FaultMatrix {
  /** The plan's lines. */
  tests: string[];
  /** By version, the tests that expose it, from 0 and ascending. */
  exposing: Map<string, number[]>;
}

export function parseMatrix(lines: string[], file: string): FaultMatrix {
  let at = 0;
  const refuse = (reason: string): never => {
    throw new UsageError(reason, { file, line: Math.min(at, lines.length) });
  };
  const nextLine = (what: string): string => {
    while (lines[at]?.trim() === '') at++;
    return lines[at++] ?? refuse(`the matrix ends where ${what} should come.`);
  };
  const next = (pattern: RegExp, what: string): string => {
    const line = nextLine(what).trim();
    return pattern.exec(line)?.[1] ?? refuse(`${what} should come here, not "${line.slice(0, 60)}".`);
  };

  const versionCount = Number(next(/^(\d+)\s+listversions$/i, 'a line such as "4 listversions"'));
  const testCount = Number(next(/^(\d+)\s+listtests$/i, 'a line such as "26 listtests"'));
  const tests: string[] = [];
  while (tests.length < testCount) tests.push(nextLine(`test ${tests.length} of ${testCount}`));

  const exposing = new Map<string, number[]>();
  const seenTests = new Set<number>();
  while (seenTests.size < testCount) {
    const wanted = `"unitest${seenTests.size}:" (the head says ${testCount} tests and ${versionCount} versions)`;
    const test = Number(next(/^unitest(\d+):$/i, wanted));
    if (test >= testCount)
      refuse(`there is no test ${test}: the head says ${testCount} tests, which count from 0.`);
    if (seenTests.has(test)) refuse(`test ${test} is given twice.`);
    const seenVersions = new Set<string>();
    while (seenVersions.size < versionCount) {
      const label = `a label such as "v1:" (test ${test} has only ${seenVersions.size} of its ${versionCount} cells)`;
      const version = `v${Number(next(/^v(\d+):$/i, label))}`;
      if (seenVersions.has(version)) refuse(`${version} is given twice for test ${test}.`);
      if (seenTests.size === 0) exposing.set(version, []);
      const list = exposing.get(version) ?? refuse(`${version} is not among the versions of the first test.`);
      if (next(/^([01])$/, `0 or 1 for ${version} and test ${test}`) === '1') list.push(test);
      seenVersions.add(version);
    }
    seenTests.add(test);
  }
  if (lines.slice(at).some((line) => line.trim())) {
    nextLine('');
    refuse(
      `the matrix should end before this: the head says ${testCount} tests and ${versionCount} versions.`,
    );
  }
  for (const list of exposing.values()) list.sort((a, b) => a - b);
  return { tests, exposing };
}

export function formatMatrix({ tests, exposing }: FaultMatrix): string {
  const indented = (number: number): string => String(number).padStart(8);
  const columns = [...exposing].map(([version, list]) => ({ version, exposed: new Set(list) }));
  const cells = tests.flatMap((_, test) => [
    `unitest${test}:`,
    ...columns.map(({ version, exposed }) => `${version}:\n${indented(Number(exposed.has(test)))}`),
  ]);
  const head = [`${indented(exposing.size)} listversions`, `${indented(tests.length)} listtests`];
  return `${[...head, ...tests, ...cells].join('\n')}\n`;
}
