/** Readers of option values. */
import { InvalidArgumentError } from 'commander';
import type { Shard } from '../profile/shards';

/** An unset shell variable gives an empty value, which is never what was meant. */
export function nonEmpty(text: string): string {
  if (text === '') throw new InvalidArgumentError("It can't be empty.");
  return text;
}

export function wholeNumber(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number above 0.');
  return Number(text);
}

export function positiveNumber(text: string): number {
  if (!(Number(text) > 0 && Number.isFinite(Number(text))))
    throw new InvalidArgumentError('Give a number above 0.');
  return Number(text);
}

export function parseShard(text: string): Shard {
  const [, index, count] = /^(\d+)\/(\d+)$/.exec(text) ?? [];
  if (!index) throw new InvalidArgumentError('Give it as I/N, such as 1/4.');
  return { index: Number(index), count: Number(count) };
}
