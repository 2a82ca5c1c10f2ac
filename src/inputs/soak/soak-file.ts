import { type PathCounts, toPathCounts } from '../../profile/builder';
import { chooseInputs, type InputChoice } from '../file/choose';
import { inLanes } from '../runner/lanes';
import { NOTHING_RECORDED, withRun } from '../runner/open-run';
import { addCounts, IterationLog } from './iteration-log';
import { buildRecord, type CommonSoakOptions, COUNTS_LOST, DEFAULT_SECONDS, type SoakRecord } from './record';
import { soakInput } from './soak-input';

export interface SoakFileOptions extends CommonSoakOptions, InputChoice {
  file: string;
  /** How many inputs are soaked at a time, each in its own process. Default: 1. */
  jobs?: number;
}

/** Repeats each input of an inputs file for the set time, in a process of its own. */
export function soakFile(options: SoakFileOptions): Promise<SoakRecord> {
  return withRun(options, async (context) => {
    const { plan, session, store } = context;
    const { jobs = 1, shard, onProgress } = options;
    const given = Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
    const settings = { seconds: DEFAULT_SECONDS, ...plan.soak, ...given };
    const inputs = chooseInputs(plan, options);
    const logs = inputs.map(({ name, file, line }) => new IterationLog({ name, file, line }));

    // By owner: what has been read from the journals but not yet asked for.
    const waiting = new Map<string, PathCounts>();
    const takeCounts = (owner: string): PathCounts => {
      session
        .drain()
        .counts.forEach((spectrum, each) =>
          waiting.set(each, addCounts(toPathCounts(spectrum), waiting.get(each) ?? new Map())),
        );
      const counts = waiting.get(owner) ?? new Map();
      waiting.delete(owner);
      return counts;
    };

    let iterations = 0;
    const total = Math.ceil(settings.seconds * Math.ceil(inputs.length / jobs));
    const started = performance.now();
    const failed = new AbortController();
    const signal = AbortSignal.any([failed.signal, ...(options.signal ? [options.signal] : [])]);
    await inLanes([...inputs.keys()], jobs, signal, async (queue, signal) => {
      for (const index of queue) {
        const [input, log] = [inputs[index], logs[index]];
        const onIteration = (): void => {
          const done = Math.min(Math.floor((performance.now() - started) / 1000), total - 1);
          onProgress?.({ done, total, name: input.name, iterations: ++iterations });
        };
        await soakInput({ context: { ...context, signal }, input, settings, log, takeCounts, onIteration });
        if (log.hasFailed && !settings.keepGoing) failed.abort();
      }
    }).catch((error: unknown) => {
      if (!signal.aborted) throw error;
    });

    const background = takeCounts('');
    const { builder, unfinished } = session.collect();
    if (unfinished.size > 0 && logs.some((log) => log.hasFailed)) builder.notes.add(COUNTS_LOST);
    if (!session.sawProbes && logs.some((log) => log.iterations > 0)) builder.notes.add(NOTHING_RECORDED);
    const header = { ...context.header, details: { ...(shard && { shard }) } };
    const sum = logs.reduce((count, log) => count + log.iterations, 0);
    const record = buildRecord(builder, logs, background, header);
    return { ...record, profile: session.mapBack(record.profile), root: store.cwd, iterations: sum };
  });
}
