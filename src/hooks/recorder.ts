import { sep } from 'node:path';
import { loadBundle } from '../common/load-bundle';
import { hasProbes, ProbeCache, withoutByteOrderMark } from '../instrument/cache';
import type { InputInfo } from '../profile/profile';
import { COUNTERS_NAME } from '../runtime/names';
import { dictionary, exec, indexOf, keys } from '../runtime/primordials';
import { Runtime, type RuntimeListener } from '../runtime/runtime';
import { callSites } from './call-sites';
import { hideProbesFromToString } from './disguise';
import { watchExit } from './exit';
import { fileFilter, type FileRules } from './file-filter';
import { editsOf, probeRemover } from './function-text';
import { flushWhenIdle } from './idle';
import type { Inheritance } from './inherited';
import { Journal, JOURNAL_EXTENSION, type JournalRecord } from './journal';
import { commitLiveFrames } from './live-frames';
import type * as MovedMap from './moved-map.entry';
import { watchReads } from './read-watcher';
import type { Recorder } from './recorder-handle';
import { runnerOfProcess } from './runners';
import { letSettle } from './settle';
import { isMainThread, loadThreads } from './threads';
import { announceCounts, receiveCounts } from './worker-counts';

/** What a session tells its processes. */
export interface RecorderSettings {
  cacheDir: string;
  rules: FileRules;
}

export class ThreadRecorder implements Recorder {
  owner: string;
  readonly includes: (file: string) => boolean;
  private readonly cache: ProbeCache;
  private readonly journal: Journal;
  private readonly runtime: Runtime;
  private readonly listener: RuntimeListener;
  readonly withoutProbes: (text: string) => string;
  private readonly probed = dictionary<{ source: string; code: string }>();
  private readonly uncachedModels = dictionary<string>();
  /** The scripts that hold probes, as stack traces name them. */
  private readonly scripts = dictionary<true>();
  private reads: Record<string, true | undefined> | undefined;
  private isClaimed = false;
  private stopIdleFlush: (() => void) | undefined;
  private fetchWorkerCounts: (() => void) | undefined;

  constructor({ dir, owner }: Inheritance, { cacheDir, rules }: RecorderSettings) {
    this.owner = owner;
    this.includes = fileFilter(rules);
    this.cache = new ProbeCache(cacheDir);
    const threadId = isMainThread ? 0 : loadThreads().threadId;
    // Process ids come round again.
    this.journal = new Journal(`${dir}${sep}${Date.now()}-${process.pid}-${threadId}${JOURNAL_EXTENSION}`);
    this.withoutProbes = probeRemover(this.cache);
    this.listener = {
      onFile: (id, key, embedded) => this.onFile(id, key, embedded),
      onTablePath: (key, id, table, path) => this.record({ type: 'table', id, key, table, path }),
      share: isMainThread ? undefined : announceCounts(),
    };
    this.runtime = new Runtime(this.listener);
    this.exposeTo(globalThis);
    if (owner) this.watchReads();
    watchExit({
      afterExitEvent: () => this.end(),
      beforeHalt: () => this.end(this.commitLiveCalls()),
      beforeDeath: () => this.flush(this.owner, this.commitLiveCalls()),
      inDanger: () => this.flush(),
      // A runner's workers save their counts before they answer, and it kills one for each file.
      beforeSignalTo: (pid) => (this.owner || !runnerOfProcess()) && letSettle(pid),
    });
  }

  chargeTo(owner: string): void {
    this.flush(owner);
    this.owner = owner;
  }

  take(): number[] {
    this.fetchWorkerCounts?.();
    return this.runtime.take();
  }

  charge(owner: string, counts: number[]): void {
    this.record({ type: 'counts', owner, next: this.owner, counts });
    this.journal.write();
  }

  report(owner: string, info: InputInfo, flushFollows = false): void {
    this.record({ type: 'report', owner, info });
    if (!flushFollows) this.journal.write();
  }

  note(text: string): void {
    this.record({ type: 'note', text });
    this.journal.write();
  }

  noteRead(file: string): void {
    this.record({ type: 'counts', owner: this.owner, next: this.owner, counts: [], reads: [file] });
    this.journal.write();
  }

  claim(): void {
    this.isClaimed = true;
    this.stopIdleFlush?.();
    // Too late if counters have been given away already.
    if (keys(this.scripts).length === 0) this.listener.share = undefined;
    this.watchReads();
  }

  instrument(file: string, source: string): string {
    if (!this.includes(file) || hasProbes(source)) return source;
    const known = this.probed[file];
    if (known?.source === source) return known.code;
    const probed = this.cache.probe(file, source);
    if (probed.id === undefined) {
      this.record({ type: 'unreadable', file, problem: probed.problem });
      return source;
    }
    this.uncachedModels[probed.id] = probed.model;
    // Only runners load a file more than once.
    if (this.isClaimed) this.probed[file] = { source, code: probed.code };
    return probed.code;
  }

  /** For Node's own loaders, whose stack traces may go through the file's source map. */
  instrumentWithMap(file: string, source: string): string {
    const code = this.instrument(file, source);
    if (!process.sourceMapsEnabled || code === source || indexOf(source, 'sourceMappingURL=') < 0)
      return code;
    const edited = editsOf(this.cache, exec(COUNTERS_NAME, code)?.[1] ?? '');
    if (!edited) return code;
    return (
      code +
      loadBundle<typeof MovedMap>('moved-map.cjs').movedMapComment(file, withoutByteOrderMark(source), edited)
    );
  }

  exposeTo(global: object): void {
    this.runtime.exposeTo(global);
    hideProbesFromToString(global, this.withoutProbes);
  }

  /** Call before a worker starts. */
  expectWorker(): void {
    if (!isMainThread || this.fetchWorkerCounts) return;
    this.fetchWorkerCounts = receiveCounts((counts) => this.runtime.adopt(counts));
    this.startIdleFlush();
  }

  private onFile(id: string, key: number, embedded: string | undefined): void {
    this.scripts[callSites(this.runtime.open, 1)?.[0]?.getFileName() ?? ''] = true;
    const model = embedded ?? this.uncachedModels[id];
    // A worker's counts go through the main thread's journal, which lacks only this.
    if (this.listener.share && !model) return;
    const isFirst = !this.journal.isUsed;
    this.record({ type: 'file', id, key, model });
    // So that a process which is killed before its first flush is known to have run.
    if (isFirst || this.listener.share) this.journal.write();
    this.startIdleFlush();
  }

  private startIdleFlush(): void {
    if (!this.isClaimed && isMainThread) this.stopIdleFlush ??= flushWhenIdle(() => this.flush());
  }

  /** For change impact, which needs them only by input. */
  private watchReads(): void {
    if (this.reads) return;
    this.reads = dictionary();
    watchReads(
      (path) => (this.reads![path] = true),
      () => this.owner !== '',
    );
  }

  private record(record: JournalRecord): void {
    if (!this.journal.isUsed && !this.listener.share)
      this.journal.add({ type: 'begin', pid: process.pid, owner: this.owner });
    this.journal.add(record);
  }

  private flush(next = this.owner, thorough = false): void {
    // Runners kill their workers when they are done, and a claimed thread that goes back to no owner is done.
    const isDone = this.isClaimed && next === '';
    this.fetchWorkerCounts?.();
    const counts = this.runtime.take(thorough);
    const reads = this.reads && keys(this.reads);
    if (reads?.length) this.reads = dictionary();
    if (counts.length > 0 || reads?.length || next !== this.owner) {
      this.record({
        type: 'counts',
        owner: this.owner,
        next: isDone ? undefined : next,
        counts,
        reads: reads?.length ? reads : undefined,
      });
    }
    this.journal.write();
  }

  private end(hasLiveCalls = false): void {
    this.flush(this.owner, hasLiveCalls);
    if (this.journal.isUsed) this.record({ type: 'end' });
    this.journal.write();
  }

  /** Returns whether there were any. */
  private commitLiveCalls(): boolean {
    const hasLiveCalls = this.hasProbedCallers();
    try {
      if (hasLiveCalls) commitLiveFrames(this.runtime);
    } catch {
      this.record({
        type: 'note',
        text: "Counts may be missing: process.exit cut calls short, and Node's inspector was missing or in use.",
      });
    }
    return hasLiveCalls;
  }

  /** The debugger takes tens of milliseconds to start, and test runners exit with none of the project on the stack. */
  private hasProbedCallers(): boolean {
    const sites = callSites(this.hasProbedCallers, Infinity);
    if (!sites) return true;
    for (let index = 0; index < sites.length; index++) {
      if (this.scripts[sites[index].getFileName() ?? '?']) return true;
    }
    return false;
  }
}
