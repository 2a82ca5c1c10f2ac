import { lstatSync, readdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { isFolder } from '../../common/files';
import { type ErrorPlace, UsageError } from '../../common/usage-error';

/** A word's text, split at each unquoted `*`. */
export type Word = string[];

export interface ShellText {
  words: Word[];
  /** The word after an unquoted `<`. */
  stdin?: string;
  /** The first unquoted character that would mean more to a shell than it does here. */
  operator?: string;
}

export const literal = (word: Word): string => word.join('*');

/** Splits text by POSIX quoting rules. No shell is involved, so `$`, `|` and `;` are plain characters. */
export function splitShellText(text: string, place?: ErrorPlace): ShellText {
  const result: ShellText = { words: [] };
  let word: Word | undefined;
  let isStdin = false;
  const add = (piece: string): void => void ((word ??= [''])[word.length - 1] += piece);
  const finish = (): void => {
    if (!word) return;
    if (isStdin) result.stdin = literal(word);
    else result.words.push(word);
    [word, isStdin] = [undefined, false];
  };

  for (const [token] of text.matchAll(/'[^']*'|"[^"\\]*(?:\\.[^"\\]*)*"|\\.|./gsu)) {
    if (token === "'" || token === '"') throw new UsageError(`a ${token} is never closed.`, place);
    if (token === ' ' || token === '\t') finish();
    else if (token === '*') (word ??= ['']).push('');
    else if (token === '<') {
      finish();
      if (isStdin) break;
      isStdin = true;
    } else if (token[0] === "'") add(token.slice(1, -1));
    else if (token[0] === '"') add(token.slice(1, -1).replace(/\\([$`"\\])/g, '$1'));
    else if (token[0] === '\\') add(token.slice(1) || token);
    else {
      if ('|;&>$`'.includes(token)) result.operator ??= token;
      add(token);
    }
  }
  finish();
  if (isStdin) throw new UsageError('a < must be followed by the name of a file.', place);
  return result;
}

/** As in a shell: the sorted names that match, spelled as in the word, or else the word itself. */
export function expandWord(word: Word, cwd: string): string[] {
  if (word.length === 1) return word;
  let paths = [''];
  const segments = word.join('\0').split('/');
  segments.forEach((segment, index) => {
    const slash = index < segments.length - 1 ? '/' : '';
    paths = paths.flatMap((path) =>
      namesMatching(segment, resolve(cwd, path)).map((name) => path + name + slash),
    );
  });
  const found = paths.filter((path) => lstatSync(resolve(cwd, path), { throwIfNoEntry: false }));
  return found.length > 0 ? found : [literal(word)];
}

function namesMatching(segment: string, dir: string): string[] {
  if (!isFolder(dir)) return [];
  const [first, ...rest] = segment.split('\0');
  const last = rest.pop();
  if (last === undefined) return [segment];
  const matches = (name: string): boolean => {
    if (!name.startsWith(first) || (name.startsWith('.') && first === '')) return false;
    let at = first.length;
    for (const piece of rest) {
      const found = name.indexOf(piece, at);
      if (found < 0) return false;
      at = found + piece.length;
    }
    return name.slice(at).endsWith(last);
  };
  return readdirSync(dir).filter(matches).sort();
}
