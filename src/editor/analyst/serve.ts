/** The worker's half of `WorkerClient`. */
import { parentPort } from 'node:worker_threads';
import { messageOf } from '../../common/usage-error';

export interface Request {
  id: number;
  method: string;
  args: unknown[];
}

export type Reply = { id: number; result: unknown } | { id: number; error: string };

export function serve(queries: object): void {
  const methods = queries as Record<string, (...args: unknown[]) => unknown>;
  const reply = (message: Reply): void => parentPort!.postMessage(message);
  parentPort!.on('message', async ({ id, method, args }: Request) => {
    try {
      reply({ id, result: await methods[method](...args) });
    } catch (error) {
      reply({ id, error: messageOf(error) });
    }
  });
}
