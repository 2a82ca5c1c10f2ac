import { UsageError } from '../../common/usage-error';
import { MAX_SHARDS, type Shard } from '../../profile/shards';
import type { Plan, PlannedInput } from './plan';

export interface InputChoice {
  /** The names of the inputs to run, or a test of each. */
  only?: string[] | ((input: { name: string; set: string; file: string; line: number }) => boolean);
  /** Runs every `count`th input, starting with input `index`, which counts from 1. */
  shard?: Shard;
}

export function chooseInputs({ inputs, file }: Plan, { only, shard }: InputChoice): PlannedInput[] {
  const { index, count } = shard ?? { index: 1, count: 1 };
  if (!(Number.isInteger(index) && Number.isInteger(count) && index >= 1 && index <= count)) {
    throw new UsageError(`there is no shard ${index}/${count}: I/N needs I from 1 to N.`);
  }
  if (count > MAX_SHARDS) throw new UsageError(`a run can have at most ${MAX_SHARDS} shards.`);
  const inShard = inputs.filter(({ position }) => position % count === index - 1);
  if (!Array.isArray(only))
    return inShard.filter(({ name, set, file, line }) => only?.({ name, set, file, line }) ?? true);
  const [known, wanted] = [new Set(inputs.map(({ name }) => name)), new Set(only)];
  const unknown = only.find((name) => !known.has(name));
  if (unknown !== undefined) {
    throw new UsageError(
      `no input is named "${unknown}". Names are like: ${[...known].slice(0, 3).join(', ')}.`,
      { file },
    );
  }
  return inShard.filter(({ name }) => wanted.has(name));
}
