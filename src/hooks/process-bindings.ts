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

/** All of `child_process` ends in these two objects, and patching them spares us loading that module. */
export function processBindings(): { sync: Spawner; child: ChildHandle } {
  const { binding } = process as unknown as {
    binding(name: string): Spawner & { Process: { prototype: ChildHandle } };
  };
  // `--pending-deprecation` would warn of `process.binding`.
  const flag = Object.getOwnPropertyDescriptor(process, 'noDeprecation');
  defineProperty(process, 'noDeprecation', { value: true, configurable: true });
  const bindings = { sync: binding('spawn_sync'), child: binding('process_wrap').Process.prototype };
  if (flag) defineProperty(process, 'noDeprecation', flag);
  else delete process.noDeprecation;
  return bindings;
}
