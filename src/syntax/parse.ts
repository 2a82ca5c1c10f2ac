import type * as Oxc from 'oxc-parser';
import { Lines } from '../common/lines';
import { UsageError } from '../common/usage-error';
import { MOST_BRACKETS, MOST_OPERATORS, tooDeepAt } from './depth';
import { parseSync } from './parser';

export interface Parsed {
  program: Oxc.Program;
  comments: Oxc.Comment[];
}

function languageOf(file: string): Oxc.ParserOptions['lang'] {
  if (/\.[cm]?ts$/.test(file)) return 'ts';
  // Many projects keep JSX in .js files, and it is never valid as anything else.
  return file.endsWith('.tsx') ? 'tsx' : 'jsx';
}

function sourceTypesOf(file: string): Oxc.ParserOptions['sourceType'][] {
  if (/\.m[jt]s$/.test(file)) return ['module'];
  // Only CommonJS may return at its top level.
  return file.endsWith('.cjs') ? ['commonjs', 'unambiguous'] : ['unambiguous', 'commonjs'];
}

/** Gives an ESTree with parentheses kept and UTF-16 offsets. `file` decides the language. */
export function parse(source: string, file: string, checksScopes = false): Parsed {
  const refuse = (reason: string, offset: number): never => {
    const { line, column } = new Lines(source).positionAt(offset);
    throw new UsageError(reason, { file, line, column: column + 1 });
  };
  const tooDeep = tooDeepAt(source);
  if (tooDeep >= 0)
    refuse(
      `it is nested too deeply: the limits are ${MOST_BRACKETS} brackets, and ${MOST_OPERATORS} operators in one expression`,
      tooDeep,
    );

  const lang = languageOf(file);
  // Braces of ours could make such an error go away. TypeScript's compilers differ on them, so they decide.
  const showSemanticErrors = checksScopes && lang === 'jsx';
  let firstError: Oxc.OxcError | undefined;
  for (const sourceType of sourceTypesOf(file)) {
    const result = parseSync(file, source, { lang, sourceType, preserveParens: true, showSemanticErrors });
    const error = result.errors.find(({ severity }) => severity === ('Error' as Oxc.Severity));
    if (!error) return { program: result.program, comments: result.comments };
    firstError ??= error;
  }
  return refuse(`syntax error: ${firstError!.message}`, firstError!.labels[0]?.start ?? 0);
}
