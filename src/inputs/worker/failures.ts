import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { types } from 'node:util';
import { spell } from '../file/labels';
import type { Failure } from './protocol';

/** Without a column, which probes have moved. */
export interface Frame {
  file: string;
  line: number;
}

export function isError(value: unknown): value is Error & { code?: unknown } {
  return value instanceof Error || types.isNativeError(value);
}

/** A script's name, which may be a URL with our query, as a file. */
export function fileOfScript(name: string): string {
  return name.startsWith('file:') ? fileURLToPath(name) : name;
}

/** The frames of a stack that lie in files other than ours. */
export function framesOf(stack: unknown): Frame[] {
  const frames = String(stack).matchAll(/^\s+at (?:async )?(?:.*? \((.+):(\d+):\d+\)|(.+):(\d+):\d+)$/gm);
  return [...frames]
    .map((match) => match.slice(1).filter(Boolean))
    .map(([name, line]) => ({ file: fileOfScript(name), line: Number(line) }))
    .filter(({ file }) => dirname(file) !== __dirname && existsSync(file));
}

/** `verb` says what happened, such as "threw". */
export function failureOf(verb: string, error: unknown): Failure {
  if (!isError(error)) return { summary: verb, detail: spell(error) };
  const { place, reason } = error as { place?: Failure['place']; reason?: string };
  if (error.name === 'UsageError' && place) return { summary: `${verb} SyntaxError`, detail: reason, place };
  // Node puts the place of a syntax error above the stack.
  const [, name, line] = (error.name === 'SyntaxError' && /^(.+):(\d+)\n/.exec(String(error.stack))) || [];
  const above = name && existsSync(fileOfScript(name)) && { file: fileOfScript(name), line: Number(line) };
  return {
    summary: `${verb} ${error.constructor?.name || 'Error'}`,
    detail: String(error.message).replace(
      /\nRequire stack:.*/s,
      (stack) => ` imported from ${stack.split('\n- ')[1]}`,
    ),
    place: above || framesOf(error.stack)[0],
  };
}
