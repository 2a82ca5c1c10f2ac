import { loadInstrumenter, modelName, type ProbeCache } from '../instrument/cache';
import type { Edited } from '../instrument/edits';
import type { ModelHeader } from '../instrument/model';
import { COUNTERS_NAME } from '../runtime/names';
import { dictionary, exec, indexOf, parse, slice } from '../runtime/primordials';

/** The cached code that has this id, and where its probes are. */
export function editsOf(cache: ProbeCache, id: string): Edited | null {
  const model = cache.read(modelName(id));
  if (!model) return null;
  const headerEnd = indexOf(model, '\n');
  const code = cache.codeOf((parse(slice(model, 0, headerEnd)) as ModelHeader).file, id);
  return code
    ? { code, insertions: parse(slice(model, headerEnd, indexOf(model, '\n', headerEnd + 1))) as number[] }
    : null;
}

/** Returns a function that takes the probes out of a function's text. */
export function probeRemover(cache: ProbeCache): (text: string) => string {
  const edits = dictionary<Edited | null>();
  const known = dictionary<string>();

  const remove = (text: string): string => {
    const counters = exec(COUNTERS_NAME, text);
    if (!counters) return text;
    const edited = (edits[counters[1]] ??= editsOf(cache, counters[1]));
    const offset = edited ? locate(text, edited.code, counters) : -1;
    // If it is not the text that we wrote, a compiler has printed it anew.
    return offset < 0
      ? loadInstrumenter().stripProbes(text)
      : withoutInsertions(text, offset, edited!.insertions);
  };
  return (text) => (known[text] ??= remove(text));
}

/** Where `text` lies in `code`. Node's own type stripping keeps all positions, and leaves blanks for types. */
function locate(text: string, code: string, { 0: name, index }: RegExpExecArray): number {
  for (let at = indexOf(code, name, index); at >= 0; at = indexOf(code, name, at + 1)) {
    const offset = at - index;
    const fits = (position: number): boolean =>
      text[position] === code[offset + position] || text[position] === ' ' || text[position] === ';';
    let position = 0;
    while (position < text.length && fits(position)) position++;
    if (position === text.length) return offset;
  }
  return -1;
}

function withoutInsertions(text: string, offset: number, insertions: number[]): string {
  let result = '';
  let copied = 0;
  for (let index = 0; index < insertions.length; index += 2) {
    const start = insertions[index] - offset;
    if (start < 0 || start >= text.length) continue;
    result += slice(text, copied, start);
    copied = start + insertions[index + 1];
  }
  return result + slice(text, copied);
}
