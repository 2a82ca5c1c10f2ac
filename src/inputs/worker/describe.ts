import { types } from 'node:util';
import { spellArgs } from '../file/labels';
import type { Exports } from '../load/loader';
import type { Description } from './protocol';
import { membersOf } from './subject';

const SETTINGS = [
  'function',
  'command',
  'include',
  'exclude',
  'timeout',
  'isolate',
  'env',
  'now',
  'nodeArgs',
  'sets',
  'soak',
];
const HOOKS = ['setup', 'run', 'teardown'];

const isObject = (value: unknown): value is Exports =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Reduces an inputs module to the shape of a JSON inputs file. A function's arguments become their spelling. */
export function describeModule(exports: Exports): Description {
  const members = membersOf(exports);
  // Other named exports may be helpers, but a stray key of the default export is a slip.
  const strays = isObject(exports.default) ? Object.keys(exports.default) : [];
  const isHook = (key: string): boolean =>
    [...HOOKS, 'function'].includes(key) && typeof members[key] === 'function';
  const keys = [...SETTINGS, ...HOOKS, ...strays].filter((key) => members[key] !== undefined && !isHook(key));
  const value = plainSettings(Object.fromEntries(keys.map((key) => [key, members[key]])));
  const describeSet = (set: unknown): unknown =>
    Array.isArray(set) ? Array.from(set, (input) => describeInput(input, 'command' in value)) : set;
  if (isObject(value.sets)) {
    value.sets = Object.fromEntries(
      Object.entries(value.sets).map(([name, set]) => [name, describeSet(set)]),
    );
  }
  // Through JSON, a function where none belongs becomes something that the schema refuses.
  const json = JSON.stringify(value, (_, member) =>
    /^(function|bigint|symbol)$/.test(typeof member) ? String(member) : member,
  );
  return { value: JSON.parse(json), hasOwnTarget: isHook('run') || isHook('function') };
}

function plainSettings(settings: Exports): Exports {
  const { env, stdin } = settings;
  return {
    ...settings,
    ...(isObject(env) && {
      env: Object.fromEntries(Object.entries(env).map(([name, value]) => [name, value ?? null])),
    }),
    ...(types.isUint8Array(stdin) && { stdin: new TextDecoder().decode(stdin) }),
  };
}

function describeInput(input: unknown, isCommand: boolean): unknown {
  if (Array.isArray(input)) return isCommand ? input : spellArgs({}, input);
  if (!isObject(input)) return input;
  if (isCommand) return plainSettings(input);
  return {
    ...plainSettings(input),
    ...(Array.isArray(input.args) && { args: spellArgs({}, input.args) }),
    ...('expect' in input && { expect: true }),
    ...('throws' in input && { throws: Boolean(input.throws) }),
  };
}
