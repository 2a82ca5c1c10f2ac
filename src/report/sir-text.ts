import { pathById, unitOfPath } from '../analysis/counts';
import { counted } from '../analysis/words';
import type { SirResult, SirVersion } from '../inputs/sir/result';
import type { Input, Profile } from '../profile/profile';
import { suspectLines } from './compare-text';
import { noteLines, printable } from './terminal';

const MOST_TESTS = 30;

export function sirText(result: SirResult, top = 3): string {
  const { universe, oracle, tests, versions, storedMatrix, written, notes } = result;
  const exposed = versions.find(({ exposing }) => exposing.length > 0);
  const disagreements = versions.reduce((sum, version) => sum + version.disagreements.length, 0);
  const verdict = disagreements === 0 ? 'agrees' : `disagrees in ${counted(disagreements, 'cell')}`;
  const closing = [
    storedMatrix && `The stored matrix ${storedMatrix} ${verdict}.`,
    written.length > 0 && `Wrote ${written.join(', ')}.`,
    exposed &&
      `Each version has a profile. Try: path-spectra compare --profile ${JSON.stringify(exposed.profile)}`,
  ].flatMap((line) => (line ? printable(line) : []));
  return [
    [
      printable(
        `${counted(tests.length, 'test')} of ${universe}, compared with ${oracle}. Tests count from 0.`,
      ),
    ],
    ...versions.map((version) => versionLines(version, top)),
    [...closing, ...noteLines(notes)],
  ]
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}

function versionLines({ name, exposing, suspects, disagreements }: SirVersion, top: number): string[] {
  const isExposing = new Set(exposing);
  const differing = (tests: number[], what: string): string[] =>
    tests.length === 0 ? [] : [`  The stored matrix disagrees: it says ${what} for ${listed(tests)}.`];
  return [
    exposing.length === 0 ? `${name}: no test exposes it` : `${name}: exposed by ${listed(exposing)}`,
    ...suspectLines(suspects, top).map((line) => `  ${line}`),
    ...differing(
      disagreements.filter((test) => isExposing.has(test)),
      '0',
    ),
    ...differing(
      disagreements.filter((test) => !isExposing.has(test)),
      '1',
    ),
  ];
}

function listed(tests: number[]): string {
  const more = tests.length > MOST_TESTS ? ` and ${tests.length - MOST_TESTS} more` : '';
  return `test${tests.length === 1 ? '' : 's'} ${tests.slice(0, MOST_TESTS).join(', ')}${more}`;
}

/** One test's spectrum: a line for each path, with its count, file, function, number and statements' lines. */
export function traceText(profile: Profile, { spectrum }: Input): string {
  const rows = Array.from(spectrum.ids, (id, index) => {
    const { file, number } = profile.paths[id];
    const { path, lines } = profile.files[file];
    const { name, statements } = unitOfPath(profile, id);
    const ran = pathById(profile, id).statements.map((statement) =>
      lines.lineAt(statements[statement].start),
    );
    return `${[path, printable(name), number, spectrum.counts[index], ran.join(' ')].join('\t')}\n`;
  });
  return rows.sort().join('');
}
