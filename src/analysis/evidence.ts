import type { NamedInputs } from './contrast';
import { formatCount } from './figures';

const ADJECTIVES = new Map([
  ['passed', 'passing'],
  ['failed', 'failing'],
]);

/** Such as "all 4 failing inputs and none of 31 passing take", with the verb given in the plural. */
export function evidenceWords(
  a: NamedInputs,
  inA: number,
  b: NamedInputs,
  inB: number,
  verb: string,
): string {
  return `${shareWords(b, inB, true)} and ${shareWords(a, inA, false)} ${verb}`;
}

function shareWords(
  { name, inputs: { length: size } }: NamedInputs,
  count: number,
  withNoun: boolean,
): string {
  const adjective = ADJECTIVES.get(name) ?? `"${name}"`;
  const noun = withNoun ? (size === 1 ? ' input' : ' inputs') : '';
  const all = size === 1 ? 'the 1' : size === 2 ? 'both' : `all ${formatCount(size)}`;
  const some = `${count === 0 ? 'none' : formatCount(count)} of ${formatCount(size)}`;
  return `${count === size && size > 0 ? all : some} ${adjective}${noun}`;
}
