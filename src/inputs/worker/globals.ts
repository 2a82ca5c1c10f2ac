/** What a module can leave behind outside itself, in the process that the next input will use. */
import type { EventEmitter } from 'node:events';
import { applyEnv } from './invoke';

const { defineProperty, deleteProperty, getOwnPropertyDescriptor, ownKeys } = Reflect;

/** Replaced or extended by polyfills, stubs and caches. */
function sharedObjects(): object[] {
  const classes = [Object, Array, String, Number, Function, Promise, Error, RegExp, Map, Set, Date];
  return [globalThis, Math, JSON, Reflect, console, ...classes, ...classes.map(({ prototype }) => prototype)];
}

/** Node keeps the connection pool of `fetch` on the global object, and makes it only once. */
const isNodesOwn = (key: PropertyKey): boolean =>
  typeof key === 'symbol' && /^undici\./.test(key.description ?? '');

function listenersOf(emitter: EventEmitter): Map<string | symbol, unknown[]> {
  return new Map(emitter.eventNames().map((name) => [name, emitter.rawListeners(name)]));
}

export class GlobalState {
  private readonly objects = sharedObjects().map((object) => ({
    object,
    properties: new Map(ownKeys(object).map((key) => [key, getOwnPropertyDescriptor(object, key)!])),
  }));
  private readonly env = { ...process.env };
  private readonly argv = [...process.argv];
  private readonly cwd = process.cwd();
  private readonly listeners = listenersOf(process);

  /** Puts back what there was when this was made. False if something can't be. */
  restore(): boolean {
    let isRestored = true;
    for (const { object, properties } of this.objects) {
      for (const key of ownKeys(object)) {
        if (!properties.has(key) && !isNodesOwn(key)) isRestored = deleteProperty(object, key) && isRestored;
      }
      properties.forEach((before, key) => {
        const now = getOwnPropertyDescriptor(object, key);
        if (
          now &&
          Object.is(now.value, before.value) &&
          now.get === before.get &&
          now.writable === before.writable
        )
          return;
        isRestored = defineProperty(object, key, before) && isRestored;
      });
    }
    const changed = Object.keys({ ...this.env, ...process.env }).filter(
      (name) => process.env[name] !== this.env[name],
    );
    applyEnv(Object.fromEntries(changed.map((name) => [name, this.env[name] ?? null])));
    process.argv = [...this.argv];
    if (process.cwd() !== this.cwd) process.chdir(this.cwd);
    for (const [name, listeners] of listenersOf(process)) {
      const added = listeners.filter((listener) => !this.listeners.get(name)?.includes(listener));
      for (const listener of added) process.off(name, listener as () => void);
    }
    return isRestored;
  }
}
