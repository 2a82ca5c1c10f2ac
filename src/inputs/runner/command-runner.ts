import { isDeepStrictEqual } from 'node:util';
import { bundlePath } from '../../common/files';
import { spell, wordOf } from '../file/labels';
import type { Call, PlannedInput } from '../file/plan';
import { NOW_VARIABLE } from '../worker/clock';
import type { Failure } from '../worker/protocol';
import { Child, type Ending, failureOfEnding, timedOut } from './child';
import { envWith } from './function-runner';
import { isNode } from './is-node';
import { Output, STDERR_LIMIT } from './output';
import type { InputResult, RunContext, Runner } from './runner';

const STDOUT_LIMIT = 2 ** 26;

/** The words and the environment of one input of a command, without probes. */
export function commandOf(
  [program, ...rest]: string[],
  input: PlannedInput,
): { words: string[]; env: NodeJS.ProcessEnv } {
  const env = envWith(input.env);
  const options = isNode(program) ? [] : [...input.nodeArgs];
  if (input.now !== undefined) {
    env[NOW_VARIABLE] = JSON.stringify(input.now);
    options.push('--require', bundlePath('input-clock.cjs'));
  }
  if (options.length > 0)
    env.NODE_OPTIONS = [env.NODE_OPTIONS ?? '', ...options.map((word) => JSON.stringify(word))]
      .join(' ')
      .trim();
  const args = (input.call as Call).args.map(wordOf);
  return { words: [program, ...(isNode(program) ? input.nodeArgs : []), ...rest, ...args], env };
}

/** Starts the command once for each input. */
export class CommandRunner implements Runner {
  constructor(
    private readonly context: RunContext,
    private readonly command: string[],
  ) {}

  async run(input: PlannedInput, owner: string): Promise<InputResult & { end?: 'hang' | 'crash' }> {
    const { plan, session, showOutput, signal } = this.context;
    const call = input.call as Call;
    const { words, env } = commandOf(this.command, input);
    let child: Child;
    try {
      child = new Child(words, {
        cwd: plan.dir,
        env: session.env(env, owner, !isNode(words[0])),
        stdin: input.stdin,
        stdio: ['expect' in call ? 'pipe' : showOutput ? 2 : 'ignore', 'pipe'],
        signal,
      });
    } catch (error) {
      // An argument may be too long, or hold a NUL character.
      signal?.throwIfAborted();
      return { failure: failureOfEnding({ error: error as Error }) };
    }
    const stdout = new Output(child.process.stdout, STDOUT_LIMIT, showOutput);
    const stderr = new Output(child.process.stderr, STDERR_LIMIT, showOutput);
    const { ending, hung } = await child.endOrStop(input.timeout);
    signal?.throwIfAborted();
    if ('error' in ending) {
      const cause = ending.error.code === 'ENOENT' ? 'there is no such program' : ending.error.code;
      return { failure: { summary: `can't be started: ${cause}` }, unloadable: 'perhaps' };
    }
    if (hung) return { failure: timedOut(input.timeout), end: 'hang' };
    return { failure: judgeCommand(call, ending, stdout, stderr), ...(ending.signal && { end: 'crash' }) };
  }

  async close(): Promise<void> {}
}

function judgeCommand(call: Call, ending: Ending, stdout: Output, stderr: Output): Failure | undefined {
  const failure = failureOfEnding(ending, stderr.cause);
  if (call.throws) {
    if (!failure) return { summary: 'missed "throws": it exited with status 0' };
    if (call.throws === true || stderr.text.includes(String(call.throws))) return undefined;
    return { ...failure, summary: `missed "throws": it ${failure.summary}` };
  }
  if (failure || !('expect' in call) || (!stdout.isCut && isPrinted(call.expect, stdout.text)))
    return failure;
  return { summary: 'missed "expect"', detail: `printed ${spell(stdout.text)}, not ${spell(call.expect)}` };
}

/** Text may leave out the last line end; any other value is compared with the output read as JSON. */
function isPrinted(expected: unknown, text: string): boolean {
  if (typeof expected === 'string') return text === expected || text.replace(/\r?\n$/, '') === expected;
  try {
    return isDeepStrictEqual(JSON.parse(text), expected);
  } catch {
    return false;
  }
}
