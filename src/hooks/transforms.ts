import { exec, indexOf, push } from '../runtime/primordials';

export type Matches = (file: string) => boolean;
export type Transform = (file: string, source: string) => string;

const transforms: { matches: Matches; transform: Transform }[] = [];

/** Each path that fits `pattern` holds one of the `words`. Most hold none, and then it need not be compiled. */
export function matching(pattern: RegExp, ...words: string[]): Matches {
  return (file) => {
    for (let index = 0; index < words.length; index++)
      if (indexOf(file, words[index]) >= 0) return exec(pattern, file) !== null;
    return false;
  };
}

export function addTransform(matches: Matches, transform: Transform): void {
  push(transforms, { matches, transform });
}

export function isTransformed(file: string): boolean {
  for (let index = 0; index < transforms.length; index++) if (transforms[index].matches(file)) return true;
  return false;
}

export function transformed(file: string, content: unknown): string {
  let source = `${content}`;
  for (let index = 0; index < transforms.length; index++) {
    if (transforms[index].matches(file)) source = transforms[index].transform(file, source);
  }
  return source;
}
