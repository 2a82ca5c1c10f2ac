/** What an iteration uses up, made anew for the next. */
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { Readable } from 'node:stream';

/** A copy of the plain data in a value, so that a function which changes its arguments meets the same ones again. */
export function copyOfData<T>(value: T, copies = new Map<unknown, unknown>()): T {
  if (typeof value !== 'object' || value === null) return value;
  if (copies.has(value)) return copies.get(value) as T;
  const inner = (member: unknown): unknown => copyOfData(member, copies);
  const prototype: unknown = Object.getPrototypeOf(value);
  if (Buffer.isBuffer(value)) return Buffer.from(value) as T;
  if (prototype === Date.prototype || ArrayBuffer.isView(value)) return structuredClone(value);
  if (prototype === Set.prototype || prototype === Map.prototype) {
    const copy = prototype === Set.prototype ? new Set() : new Map();
    copies.set(value, copy);
    (value as unknown as Map<unknown, unknown>).forEach((member, key) =>
      copy instanceof Set ? copy.add(inner(member)) : copy.set(key, inner(member)),
    );
    return copy as T;
  }
  if (prototype !== Object.prototype && prototype !== Array.prototype && prototype !== null) return value;
  const copy = Array.isArray(value) ? [] : (Object.create(prototype as object | null) as object);
  copies.set(value, copy);
  const members = Object.getOwnPropertyDescriptors(value) as PropertyDescriptorMap;
  for (const member of Object.values(members)) if ('value' in member) member.value = inner(member.value);
  return Object.defineProperties(copy, members) as T;
}

/** Real standard input can be read only once. Returns a function that rewinds this one. */
export function replayStdin(text: string): () => void {
  const { readFileSync } = fs;
  fs.readFileSync = ((file: fs.PathOrFileDescriptor, options?: BufferEncoding | fs.ObjectEncodingOptions) => {
    if (file !== 0 && file !== '/dev/stdin') return readFileSync(file, options);
    const encoding = typeof options === 'string' ? options : options?.encoding;
    return encoding ? Buffer.from(text).toString(encoding) : Buffer.from(text);
  }) as typeof readFileSync;
  syncBuiltinESMExports();
  let stream: Readable | undefined;
  Object.defineProperty(process, 'stdin', {
    configurable: true,
    get: () =>
      (stream ??= Object.assign(Readable.from([Buffer.from(text)], { objectMode: false }), { fd: 0 })),
  });
  return () => (stream = undefined);
}
