/** The hooks in the form that `module.register` takes; Node runs this in a thread of its own. */
import { type HookSettings, ModuleHooks } from './module-hooks';

let hooks: ModuleHooks;

export function initialize(settings: HookSettings): void {
  hooks = new ModuleHooks(settings);
}

export const resolve: ModuleHooks['resolve'] = (...args) => hooks.resolve(...args);
export const load: ModuleHooks['load'] = (...args) => hooks.load(...args);
