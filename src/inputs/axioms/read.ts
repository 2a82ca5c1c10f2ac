import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { displayPath } from '../../common/files';
import { readTextFile } from '../../common/text-file';
import { UsageError } from '../../common/usage-error';
import { check } from './check';
import { AXIOM_FILE_KINDS, type AxiomFileKind, type AxiomTexts } from './problems';
import type { Specification } from './specification';

const LISTED_PROBLEMS = 50;

/** The four files that go together, given any of them. */
export function axiomFilesOf(file: string): Record<AxiomFileKind, string> {
  const stem = file.replace(/\.(axioms|signatures|aliases|vectors)$/, '');
  return {
    axioms: `${stem}.axioms`,
    signatures: `${stem}.signatures`,
    aliases: `${stem}.aliases`,
    vectors: `${stem}.vectors`,
  };
}

/** Reads and checks the files. One error lists everything that is wrong with them. */
export function readSpecification(
  cwd: string,
  file: string,
): { files: Record<AxiomFileKind, string>; specification: Specification } {
  if (!file.endsWith('.axioms'))
    throw new UsageError('the name of an axiom file ends in ".axioms".', { file });
  const files = axiomFilesOf(displayPath(cwd, resolve(cwd, file)));
  const texts: AxiomTexts = {};
  for (const kind of AXIOM_FILE_KINDS) {
    const path = resolve(cwd, files[kind]);
    const isOptional = kind === 'aliases' || kind === 'vectors';
    if (!isOptional || existsSync(path))
      texts[kind] = readTextFile(path, `the ${kind}`, { file: files[kind] });
  }
  const { problems, specification } = check(texts);
  if (specification) return { files, specification };
  // A wrong signature makes right axioms look wrong, so the files that others rest on come first.
  const [first, ...rest] = [
    ...problems.filter(({ kind }) => kind !== 'axioms'),
    ...problems.filter(({ kind }) => kind === 'axioms'),
  ];
  const more = rest
    .slice(0, LISTED_PROBLEMS)
    .map(({ kind, line, column, message }) => `${files[kind]}:${line}:${column}: ${message}`);
  if (rest.length > LISTED_PROBLEMS) more.push('and more.');
  throw new UsageError([first.message, ...more].join('\n'), {
    file: files[first.kind],
    line: first.line,
    column: first.column,
  });
}
