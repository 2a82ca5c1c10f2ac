/** Runs every test in a child process, and in a new one whenever a test kills it. */
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { bundlePath, displayPath } from '../../common/files';
import { UsageError } from '../../common/usage-error';
import type { Session } from '../../hooks/session';
import { Child, failureOfEnding } from '../runner/child';
import { Output, STDERR_LIMIT } from '../runner/output';
import { redactor } from '../runner/secrets';
import { loadError } from '../runner/unloadable';
import { decode, type Failure, REPLY_FD } from '../worker/protocol';
import type { AxiomFileKind } from './problems';
import { type GroupReport, type Job, MAX_STOPPED_TESTS, type Report, type Verdict } from './protocol';

/** Beyond a test's own limit, for a call that even a timed script can't stop. */
const GRACE_MILLISECONDS = 5000;
const LOAD_MILLISECONDS = 30_000;
/** Crashes come in runs, so the tests just after one are reported singly too. */
const CAREFUL_TESTS = 1000;

export interface TestRun {
  cwd: string;
  session: Session;
  files: Record<AxiomFileKind, string>;
  showOutput?: boolean;
  signal?: AbortSignal;
  onProgress?(progress: { done: number; total: number; name?: string }): void;
}

/** Gives each axiom's groups, by their first test. */
export async function runTests(
  run: TestRun,
  settings: Omit<Job, 'from' | 'careful' | 'stopped'>,
): Promise<Map<number, GroupReport>[]> {
  const { axioms } = settings.specification;
  const job: Job = { ...settings, from: { axiom: 0, test: 0 }, careful: 0, stopped: 0 };
  const results = axioms.map(() => new Map<number, GroupReport>());
  const starts = [0];
  for (const { tests } of axioms) starts.push(starts.at(-1)! + tests);
  const redact = redactor(process.env);
  const withoutSecrets = (verdict: Verdict): Verdict =>
    Object.fromEntries(Object.entries(verdict).map(([part, text]) => [part, redact(text)]));
  const add = (axiom: number, group: GroupReport): void => {
    const known = results[axiom].get(group.first);
    if (known) known.tests += group.tests;
    else
      results[axiom].set(group.first, { ...group, verdict: group.verdict && withoutSecrets(group.verdict) });
  };

  while (job.from.axiom < axioms.length) {
    const death = await runProcess(run, job, ({ axiom, groups, next, stopped }) => {
      for (const group of groups) add(axiom, group);
      Object.assign(job, { from: next, stopped, careful: job.careful - 1 });
      run.onProgress?.({
        done: starts[next.axiom] + next.test,
        total: starts.at(-1)!,
        name: axioms[next.axiom]?.name,
      });
    });
    const { axiom, test } = job.from;
    if (axiom === axioms.length) break;
    if (job.careful > 0) {
      add(axiom, {
        first: test,
        tests: 1,
        verdict: { error: [death.summary, death.detail].filter(Boolean).join(': ') },
      });
      const isDone = ++job.stopped >= MAX_STOPPED_TESTS || test + 1 >= axioms[axiom].tests;
      job.from = isDone ? { axiom: axiom + 1, test: 0 } : { axiom, test: test + 1 };
      job.careful = CAREFUL_TESTS;
    } else {
      // Which test it was is not known yet. It lies in this axiom, since each ends with a report.
      job.careful = axioms[axiom].tests - test;
    }
  }
  return results;
}

/** Gives the way that the process ended, which matters only if tests are left. */
async function runProcess(
  run: TestRun,
  job: Job,
  onTested: (report: Report & { kind: 'tested' }) => void,
): Promise<Failure> {
  const { cwd, session, files, showOutput, signal } = run;
  const stdio = Array.from({ length: REPLY_FD }, (_, at): 'pipe' | 'ignore' | number =>
    at === 1 || at === REPLY_FD - 1 ? 'pipe' : 'ignore',
  );
  if (showOutput) stdio[0] = 2;
  const child = new Child([process.execPath, bundlePath('axiom-worker.cjs')], {
    cwd,
    env: session.env(process.env),
    stdin: JSON.stringify(job),
    stdio,
    signal,
  });
  const stderr = new Output(child.process.stderr, STDERR_LIMIT, showOutput);
  let timer: NodeJS.Timeout | undefined;
  let hang: Failure | undefined;
  const allow = (milliseconds: number, named = milliseconds): void => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      hang = { summary: `timed out after ${named} ms` };
      child.kill();
    }, milliseconds);
  };
  const module = displayPath(cwd, job.module);
  let isLoaded = false;
  let error: UsageError | undefined;
  allow(Math.max(LOAD_MILLISECONDS, job.timeout));
  createInterface({ input: child.process.stdio[REPLY_FD] as Readable }).on('line', (line) => {
    const report = decode<Report>(line);
    allow(job.timeout + GRACE_MILLISECONDS, job.timeout);
    if (report.kind === 'loaded') isLoaded = true;
    else if (report.kind === 'tested') onTested(report);
    else if (report.kind === 'unloadable')
      error = loadError(cwd, 'loading the module', { file: module }, report.failure);
    else error = new UsageError(report.message, { ...report.place, file: files[report.place.kind] });
  });
  const ending = await child.ended.finally(() => clearTimeout(timer));
  signal?.throwIfAborted();
  if (error) throw error;
  const death = hang ?? failureOfEnding(ending, stderr.cause) ?? { summary: 'ended the process' };
  if (!isLoaded) throw loadError(cwd, 'loading the module', { file: module }, death);
  return death;
}
