/**
 * Loading Node's workers or its `fs.promises` just to patch them would cost each process
 * milliseconds. Node lists each built-in as it finishes loading, and that can be watched.
 */
import { bare, dictionary, push, trySet } from '../runtime/primordials';

const { moduleLoadList } = process as unknown as { moduleLoadList: string[] };
const entryOf = (name: string): string => `NativeModule ${name}`;

const loaded = dictionary<true>();
const waiting = dictionary<(() => void)[]>();

for (let index = 0; index < moduleLoadList.length; index++) loaded[moduleLoadList[index]] = true;

// A new element is not yet the list's own, so setting it asks the prototype.
const set = (target: object, key: PropertyKey, entry: string, list: unknown): boolean => {
  const isSet = trySet(target, key, entry, list);
  if (list !== moduleLoadList || loaded[entry]) return isSet;
  loaded[entry] = true;
  for (let index = 0; index < (waiting[entry]?.length ?? 0); index++) waiting[entry]![index]();
  return isSet;
};
Reflect.setPrototypeOf(moduleLoadList, new Proxy(Reflect.getPrototypeOf(moduleLoadList)!, bare({ set })));

export const isLoaded = (name: string): boolean => loaded[entryOf(name)] === true;

/**
 * Calls `then` now if the built-in has loaded, or else before whoever first asks for it gets it. That may be in
 * the middle of Node's own work, so `then` must do no more than patch it.
 */
export function whenLoaded(name: string, then: () => void): void {
  if (isLoaded(name)) then();
  else push((waiting[entryOf(name)] ??= []), then);
}
