/** Decides from a CSV file's header what each column is for. */
import type { Parameter } from './parameters';

const ROLES = ['name', 'expect', 'throws', 'stdin', 'now'] as const;
const ENV_COLUMN = /^env\.(.+)$/i;

export type Column =
  | { kind: (typeof ROLES)[number] | 'ignored' }
  | { kind: 'env'; variable: string }
  /** With `key`, a property of that argument. */
  | { kind: 'argument'; index: number; key?: string };

export const plain = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, '');

/** Undefined for a title that names neither a parameter nor a key of an input. */
export function namedColumn(title: string, parameters: Parameter[]): Column | undefined {
  const name = plain(title);
  if (name === '') return undefined;
  const isNamed = (other: Parameter): boolean => typeof other === 'string' && plain(other) === name;
  // `x` and `X` may both be parameters.
  const index = parameters.includes(title) ? parameters.indexOf(title) : parameters.findIndex(isNamed);
  if (index >= 0) return { kind: 'argument', index };
  for (const [index, keys] of parameters.entries()) {
    const key = Array.isArray(keys) && keys.find(isNamed);
    if (key) return { kind: 'argument', index, key };
  }
  const variable = ENV_COLUMN.exec(title)?.[1];
  if (variable) return { kind: 'env', variable };
  const kind = name === 'expected' ? 'expect' : ROLES.find((role) => role === name);
  return kind && { kind };
}

/** Columns with other names are arguments in their order, unless every parameter has its column. */
export function columnsOf(
  header: string[],
  parameters: Parameter[],
  { note, refuse }: { note(text: string): void; refuse(reason: string): never },
): Column[] {
  const named = header.map((title) => namedColumn(title, parameters));
  const seen = new Set<string>();
  named.forEach((column, at) => {
    const meaning = JSON.stringify(column);
    if (column && seen.has(meaning)) refuse(`two columns are named "${header[at]}". Rename or remove one.`);
    seen.add(meaning);
  });
  const given = named.filter((column) => column?.kind === 'argument');
  const taken = new Set(given.map(({ index }) => index));
  const isComplete = given.length > 0 && parameters.every((_, index) => taken.has(index));
  // A name that fits may do so by chance, so beside names that don't, the order decides.
  const isInOrder = !isComplete && named.includes(undefined) && given.every(({ key }) => key === undefined);
  let next = 0;
  return named.map((column, at): Column => {
    if (column && (column.kind !== 'argument' || !isInOrder)) return column;
    if (isComplete) {
      note(`the column "${header[at]}" names no parameter, and is left out.`);
      return { kind: 'ignored' };
    }
    while (!isInOrder && taken.has(next)) next++;
    const index = next++;
    if (column && column.index !== index)
      note(
        `the column "${header[at]}" is passed as argument ${index + 1}, since not all columns name parameters.`,
      );
    return { kind: 'argument', index };
  });
}
