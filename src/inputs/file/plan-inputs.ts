/** Gives each input its name, and the file's settings where it has none of its own. */
import { UsageError } from '../../common/usage-error';
import { redactor } from '../runner/secrets';
import { normalDate } from './dates';
import { labelOf, Namer, spellArgs } from './labels';
import { type Call, DEFAULT_TIMEOUT, MAX_INPUTS, type PlannedInput, TOO_MANY_INPUTS } from './plan';
import type { InputEntry } from './schema';
import type { InputsSource } from './source';

export interface Entry {
  entry: InputEntry;
  file: string;
  line: number;
  /** Its index in a set of an inputs module. */
  inModule?: number;
}

/** The inputs that the file itself lists; none for a CSV set. */
export function writtenEntries({ value, placeOf }: InputsSource, name: string, isModule: boolean): Entry[] {
  const set = value.sets[name];
  return (Array.isArray(set) ? set : []).map((entry, index) => {
    const { file, line } = placeOf(['sets', name, index]);
    const inModule = isModule && !value.command ? index : undefined;
    return { entry: Array.isArray(entry) ? { args: entry } : entry, file, line, inModule };
  });
}

export function planInputs(
  { value, sets }: InputsSource,
  entriesOf: (set: string) => Entry[],
  isModule: boolean,
): PlannedInput[] {
  const namer = new Namer();
  // A module may well take an argument from the environment.
  const redact = isModule ? redactor(process.env) : String;
  const inputs: PlannedInput[] = [];
  for (const set of sets) {
    for (const { entry, file, line, inModule } of entriesOf(set)) {
      if (inputs.length === MAX_INPUTS) throw new UsageError(TOO_MANY_INPUTS, { file, line });
      const { name, args = [], stdin, env, now = value.now, nodeArgs = [], timeout, ...judged } = entry;
      const spelled = (): string[] => (inModule === undefined ? spellArgs(value, args) : (args as string[]));
      const date = entry.now === undefined ? '' : ` at ${entry.now}`;
      inputs.push({
        name: namer.name(set, name, () => redact(labelOf(value, spelled())) + date),
        set,
        file,
        line,
        position: inputs.length,
        call:
          inModule === undefined
            ? ({ args, ...judged } as Call)
            : { set, index: inModule, spelled: spelled() },
        stdin,
        env: { ...value.env, ...env },
        now: typeof now === 'string' ? normalDate(now) : now,
        nodeArgs: [...(value.nodeArgs ?? []), ...nodeArgs],
        timeout: timeout ?? value.timeout ?? DEFAULT_TIMEOUT,
      });
    }
  }
  return inputs;
}
