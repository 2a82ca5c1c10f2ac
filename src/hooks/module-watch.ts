import { hookLoaders } from './loaders';

export { afterRequire } from './loaders';

/** Changes the text of a module as Node loads it. */
export function editModule(
  matches: (file: string) => boolean,
  edit: (source: string, file: string) => string,
): void {
  hookLoaders(matches, (file, source) => edit(source, file));
}
