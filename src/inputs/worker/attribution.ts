/** Where inputs share their modules, work that one leaves running must go on, and is charged to that input. */
import { createHook, executionAsyncResource } from 'node:async_hooks';
import type { Recorder } from '../../hooks/recorder-handle';

export class Attribution {
  private readonly starters = new WeakMap<object, string>();
  /** The input whose turn it is. */
  private turn = '';
  /** The input whose work runs at this moment. */
  private charged = '';
  private readonly outer: string[] = [];

  constructor(private readonly recorder: Recorder | undefined) {
    createHook({
      init: (_id, _type, _trigger, resource) => void this.starters.set(resource, this.charged),
      before: () => {
        this.outer.push(this.charged);
        // What loading started, such as a server, works for the input whose turn it is.
        this.charge(this.starters.get(executionAsyncResource()) || this.turn);
      },
      after: () => {
        const outer = this.outer.pop();
        this.charge(this.outer.length > 0 ? outer! : this.turn);
      },
    }).enable();
  }

  /** The earlier input whose work is running, if any. */
  get late(): string | undefined {
    const starter = this.starters.get(executionAsyncResource());
    return starter && starter !== this.turn ? starter : undefined;
  }

  chargeTo(owner: string): void {
    this.turn = owner;
    this.charge(owner);
  }

  private charge(owner: string): void {
    if (owner !== this.charged) this.recorder?.chargeTo((this.charged = owner));
  }
}
