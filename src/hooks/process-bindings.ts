import { defineProperty } from '../runtime/primordials';

export interface SpawnOptions {
  args?: string[];
  envPairs?: string[];
}

interface Spawner {
  spawn(options: SpawnOptions): unknown;
}

interface ChildHandle extends Spawner {
  pid: number;
  kill(signal: number): unknown;
}

export function nativePart<T extends object>(name: string): T {
  // `--pending-deprecation` would warn of `process.binding`.
  const flag = Object.getOwnPropertyDescriptor(process, 'noDeprecation');
  defineProperty(process, 'noDeprecation', { value: true, configurable: true });
  const binding = (process as unknown as { binding(name: string): T }).binding(name);
  if (flag) defineProperty(process, 'noDeprecation', flag);
  else delete process.noDeprecation;
  return binding;
}

/** All of `child_process` ends in these two objects, and patching them spares us loading that module. */
export function processBindings(): { sync: Spawner; child: ChildHandle } {
  const { Process } = nativePart<{ Process: { prototype: ChildHandle } }>('process_wrap');
  return { sync: nativePart('spawn_sync'), child: Process.prototype };
}
