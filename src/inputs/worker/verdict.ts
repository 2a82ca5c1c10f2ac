import { isDeepStrictEqual, types } from 'node:util';
import { spell } from '../file/labels';
import type { Call } from '../file/plan';
import { failureOf, isError } from './failures';
import type { Failure } from './protocol';

/** Makes the call and judges what comes of it. Undefined means that the input passed. */
export async function judge(invoke: () => unknown, call: Call): Promise<Failure | undefined> {
  let value: unknown;
  try {
    value = await invoke();
  } catch (error) {
    if (!call.throws) return failureOf('threw', error);
    if (isExpectedError(error, call.throws)) return undefined;
    const failure = failureOf('missed "throws": it threw', error);
    return { ...failure, detail: `${failure.detail}, not ${spell(call.throws)}` };
  }
  if (call.throws) return { summary: 'missed "throws": it returned', detail: spell(value) };
  if (!('expect' in call) || isDeepStrictEqual(value, call.expect)) return undefined;
  if (typeof call.expect !== 'function') {
    return { summary: 'missed "expect"', detail: `got ${spell(value)}, not ${spell(call.expect)}` };
  }
  try {
    if ((await call.expect(value)) !== false) return undefined;
    return { summary: 'missed "expect"', detail: `got ${spell(value)}` };
  } catch (error) {
    return failureOf('missed "expect", which threw', error);
  }
}

function isExpectedError(error: unknown, expected: unknown): boolean {
  if (expected === true) return true;
  const { name, message, code } = Object(error) as Record<string, unknown>;
  const text =
    typeof message === 'string'
      ? `${name ?? 'Error'}: ${message}`
      : typeof error === 'string'
        ? error
        : spell(error);
  if (typeof expected === 'string') {
    return text.includes(expected) || code === expected || Object(error).constructor?.name === expected;
  }
  if (types.isRegExp(expected)) return [text, String(message)].some((words) => words.search(expected) >= 0);
  if (typeof expected === 'function') {
    const isClass = expected === Error || expected.prototype instanceof Error;
    return isClass ? error instanceof expected : expected(error) === true;
  }
  const wanted = isError(expected)
    ? { name: expected.name, message: expected.message }
    : (expected as object);
  return Object.entries(wanted).every(([key, value]) => isDeepStrictEqual(Object(error)[key], value));
}
