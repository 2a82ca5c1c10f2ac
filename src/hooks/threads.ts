import type * as Threads from 'node:worker_threads';
import { isLoaded } from './builtin-watch';

const { getBuiltinModule } = process;

export const loadThreads = (): typeof Threads => getBuiltinModule('node:worker_threads');

/** Node loads its workers' code in every worker, but in the main thread only on demand. */
export const isMainThread = !isLoaded('internal/worker') || loadThreads().isMainThread;
