/** Measures what the program holds, from inside its process. */
import { existsSync, readdirSync } from 'node:fs';
import { getHeapCodeStatistics, getHeapStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { type Frame, framesOf } from '../worker/failures';
import { isTimer, OpenResources, type Resource, watchResources, watchThreads } from '../worker/resources';
import type { Measure } from './protocol';

interface Traced extends Resource {
  frames?: Frame[];
}

const DESCRIPTORS = ['/proc/self/fd', '/dev/fd'].find((folder) => existsSync(folder));

/** Without `--expose-gc`, which the program could see. */
function garbageCollector(): () => void {
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc') as () => void;
  setFlagsFromString('--no-expose-gc');
  return collect;
}

export class Meter {
  readonly collect = garbageCollector();
  /** While true, each new timer and handle remembers where it was made. */
  isTracing = false;
  private readonly timers = new OpenResources<Traced>();
  private readonly others = new OpenResources<Traced>();
  private readonly threads = watchThreads();
  private closedByCollector = 0;

  constructor() {
    watchResources((resource) => {
      const list = isTimer(resource) ? this.timers : this.others;
      list.add(this.isTracing ? { ...resource, frames: framesHere() } : resource);
    });
    // Our collections would otherwise hide a FileHandle that is never closed.
    process.on('warning', ({ message }) => {
      if (/^Closing file descriptor \d+ on garbage collection/.test(message)) this.closedByCollector++;
    });
  }

  measure(): Measure {
    // First, so that the list lets go of what has closed.
    const handles = this.handles();
    this.collect();
    const { used_heap_size: used, external_memory: external } = getHeapStatistics();
    const { code_and_metadata_size: machineCode, bytecode_and_metadata_size: bytecode } =
      getHeapCodeStatistics();
    const code = machineCode + bytecode;
    // V8 goes on compiling for thousands of iterations, which would look like a leak.
    return { heap: used - code, code, external, handles };
  }

  handles(): Measure['handles'] {
    const open = this.others.list();
    const timers = this.timers.list().length;
    const processes = open.filter(({ type }) => type === 'PROCESSWRAP').length;
    // Watchers share one descriptor. Windows can't list descriptors, so there only sockets and watchers count.
    const watchers = open.filter(({ type }) => type === 'FSEVENTWRAP' || type === 'STATWATCHER').length;
    const listed = DESCRIPTORS ? readdirSync(DESCRIPTORS).length + watchers : open.length - processes;
    return { descriptors: listed + this.closedByCollector, timers, processes, threads: this.threads.size };
  }

  /** Processes, threads and sockets, of which a system has few. */
  scarceHandles(): number {
    return this.others.list().length + this.threads.size;
  }

  /** For each traced timer or handle that is still open, the calls that made it. */
  tracedFrames(): Frame[][] {
    return [...this.timers.list(), ...this.others.list()].flatMap(({ frames }) => (frames ? [frames] : []));
  }
}

function framesHere(): Frame[] {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 50;
  const { stack } = new Error();
  Error.stackTraceLimit = stackTraceLimit;
  return framesOf(stack);
}
