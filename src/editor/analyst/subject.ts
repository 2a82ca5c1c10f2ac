import type { Span } from '../../common/lines';
import type { Input, InputInfo, Profile } from '../../profile/profile';
import { ShownSource, type Spot } from './spots';

export interface InputRow extends Pick<InputInfo, 'name' | 'sets' | 'outcome' | 'failure' | 'file' | 'line'> {
  /** Index into the profile's inputs. */
  index: number;
}

/** The first few of a list that may be too long to send to the extension host. */
export interface Some<Item> {
  items: Item[];
  total: number;
}

/** The profile under analysis, in the editor's terms. */
export class Subject {
  private readonly sources: ShownSource[] = [];
  private readonly indexes: Map<Input, number>;

  constructor(readonly profile: Profile) {
    this.indexes = new Map(profile.inputs.map((input, index) => [input, index]));
  }

  source(file: number): ShownSource {
    return (this.sources[file] ??= new ShownSource(file, this.profile.files[file].source));
  }

  spot(file: number, span: Span): Spot {
    return this.source(file).spot(span);
  }

  /** The code of a line, without its indentation. `line` counts from 1. */
  lineSpan(file: number, line: number): Span {
    const { lines } = this.profile.files[file];
    const text = lines.lineText(line);
    const start = lines.offsetAt({ line, column: text.length - text.trimStart().length });
    return { start, end: start + text.trim().length };
  }

  inputRow(input: Input): InputRow {
    const { name, sets, outcome, failure, file, line } = input;
    return {
      index: this.indexes.get(input)!,
      name,
      sets,
      outcome,
      failure: failure?.slice(0, 500),
      file,
      line,
    };
  }

  /** Failed inputs come first. Background work is left out. */
  someInputs(inputs: Input[], limit: number): Some<InputRow> {
    const failed = ({ outcome }: Input): number => Number(outcome === 'failed');
    const sorted = inputs.filter(({ kind }) => kind === 'input').sort((a, b) => failed(b) - failed(a));
    return { items: sorted.slice(0, limit).map((input) => this.inputRow(input)), total: sorted.length };
  }
}

export function ranAnyOf({ spectrum }: Input, pathIds: Set<number>): boolean {
  return spectrum.ids.some((id, index) => spectrum.counts[index] > 0 && pathIds.has(id));
}
