import { type RunnerName, testDetailsOf } from '../../hooks/runners/test-details';
import type { Profile } from '../../profile/profile';

export interface TestName {
  runner: RunnerName;
  /** What the runner's name filter takes. It is safe between double quotes in any shell. */
  pattern: string;
}

/** Undefined for an input that is not a test. */
export function testNameOf({ inputs }: Profile, index: number): TestName | undefined {
  const test = testDetailsOf(inputs[index]);
  if (test?.role !== 'test') return undefined;
  const { runner, titles } = test;
  if (runner !== 'node:test') return { runner, pattern: `^ ?${escaped(titles.join(' '))}$` };
  // Here each title is matched alone, and a subtest runs only if the tests around it do.
  const around = inputs.flatMap((input) => {
    const other = input.file === inputs[index].file ? testDetailsOf(input) : undefined;
    const encloses = other?.role === 'test' && other.titles.every((title, depth) => title === titles[depth]);
    return encloses ? escaped(other.titles.at(-1)!) : [];
  });
  return { runner, pattern: `^(${around.join('|')})$` };
}

function escaped(title: string): string {
  return title.replace(
    /[^\w ]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
