import { push } from '../runtime/primordials';

export type Matches = (file: string) => boolean;
export type Transform = (file: string, source: string) => string;

const transforms: { matches: Matches; transform: Transform }[] = [];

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
