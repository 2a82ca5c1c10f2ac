import { Worker } from 'node:worker_threads';
import { bundlePath } from '../common/files';
import type { Reply, Request } from './analyst/serve';
import { vscode } from './vscode';

export type Asked<Queries> = {
  [Name in keyof Queries]: Queries[Name] extends (...args: infer Args) => infer Result
    ? (...args: Args) => Promise<Awaited<Result>>
    : never;
};

/** Calls the methods of an object that lives in a worker thread, so that the extension host never waits. */
export class WorkerClient<Queries> implements vscode.Disposable {
  readonly ask = new Proxy({} as Asked<Queries>, {
    get:
      (_, method: string) =>
      (...args: unknown[]) =>
        this.call(method, args),
  });
  private worker: Worker | undefined;
  private readonly waiting = new Map<
    number,
    { resolve(result: unknown): void; reject(error: Error): void }
  >();
  private lastId = 0;
  private ended: Error | undefined;

  /** The worker starts with the first question. */
  constructor(private readonly bundle: string) {}

  dispose(): void {
    this.end(new vscode.CancellationError());
    void this.worker?.terminate();
  }

  private call(method: string, args: unknown[]): Promise<unknown> {
    if (this.ended) return Promise.reject(this.ended);
    const id = ++this.lastId;
    (this.worker ??= this.start()).postMessage({ id, method, args } satisfies Request);
    return new Promise((resolve, reject) => this.waiting.set(id, { resolve, reject }));
  }

  private start(): Worker {
    return new Worker(bundlePath(this.bundle))
      .on('error', (error) => this.end(error))
      .on('message', (reply: Reply) => {
        const caller = this.waiting.get(reply.id);
        this.waiting.delete(reply.id);
        if ('error' in reply) caller?.reject(new Error(reply.error));
        else caller?.resolve(reply.result);
      });
  }

  private end(reason: Error): void {
    this.ended = reason;
    for (const { reject } of this.waiting.values()) reject(reason);
    this.waiting.clear();
  }
}
