import {
  accessSync,
  constants,
  copyFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  symlinkSync,
} from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { isFile } from '../../common/files';
import { messageOf, UsageError } from '../../common/usage-error';
import type { SirObject } from './object';
import type { Script, SirTest } from './plan';
import { type Ending, type ProcessOptions, runProcess } from './process';
import { expandWord } from './shell-words';

/** Reads a script in a shell, then prints the variables that it left. Arguments: script, node, NAME=VALUE... */
const PASTE = `set -a; _script=$1 _node=$2; shift 2; for _pair do export "$_pair"; done; set --
. "$_script" >&2; NODE_OPTIONS= "$_node" -p 'JSON.stringify(process.env)'`;

export interface TestRun extends Pick<ProcessOptions, 'signal' | 'deadline'> {
  /** For the program; scripts don't get it. */
  recording(env: NodeJS.ProcessEnv, program: string): NodeJS.ProcessEnv;
}

/** A scratch copy of the object with one version installed: `source`, `inputs` and `outputs`. */
export class Workspace {
  readonly source: string;
  readonly inputs: string;
  readonly outputs: string;

  constructor(
    readonly dir: string,
    private readonly object: SirObject,
    code: string,
    private readonly command: string[],
  ) {
    [this.source, this.inputs, this.outputs] = ['source', 'inputs', 'outputs'].map((name) => join(dir, name));
    for (const folder of [this.inputs, this.outputs]) mkdirSync(folder, { recursive: true });
    // Links are followed, so that nothing that a test writes can reach the object.
    const copy = (from: string | undefined, to: string): void => {
      try {
        if (from) cpSync(from, to, { recursive: true, dereference: true, mode: constants.COPYFILE_FICLONE });
      } catch (error) {
        throw new UsageError(`this can't be copied: ${messageOf(error)}`, { file: object.shown(from!) });
      }
    };
    copy(code, this.source);
    copy(object.firstFolder('inputs'), this.inputs);
    copy(object.firstFolder('testplans.alt/testscripts', 'testplans/testscripts'), join(dir, 'testscripts'));
    // What Node would have found above the version's folder.
    const [manifest, packages] = ['package.json', 'node_modules'].map((name) =>
      findAbove(dirname(object.versions[0].dir), name),
    );
    if (manifest) copyFileSync(manifest, join(dir, 'package.json'));
    if (packages) symlinkSync(packages, join(dir, 'node_modules'), 'junction');
  }

  async run(test: SirTest, run: TestRun): Promise<Ending> {
    const env = { ...process.env, ...test.env() };
    const start = (words: string[], options: Partial<ProcessOptions>): Promise<Ending> =>
      runProcess(words, {
        cwd: this.inputs,
        env,
        signal: run.signal,
        deadline: run.deadline,
        ...options,
      }).catch((error: unknown) => {
        throw new UsageError(`the test can't be started: ${this.withoutDir(messageOf(error))}`, test.place);
      });
    const runScript = async ({ name, args, pasted }: Script): Promise<void> => {
      const script = this.script(name, test);
      if (!pasted) return void (await start([...interpreted(script), ...args], {}));
      const stdout = join(this.dir, `variables-${test.place.line}`);
      await start(['sh', '-c', PASTE, 'sh', script, process.execPath, ...args], { stdout });
      Object.assign(env, JSON.parse(readFileSync(stdout, 'utf8') || '{}'), {
        NODE_OPTIONS: env.NODE_OPTIONS,
      });
    };

    for (const script of test.before) await runScript(script);
    const args = test.args.flatMap((word) => expandWord(word, this.inputs));
    const program = this.program(test);
    const ending = await start([...program, ...args], {
      env: run.recording(env, program[0]),
      stdin: test.stdin && resolve(this.inputs, test.stdin),
      stdout: join(this.outputs, test.output),
    });
    for (const { from, to } of test.moves) {
      mkdirSync(dirname(join(this.outputs, to)), { recursive: true });
      if (isFile(join(this.inputs, from))) renameSync(join(this.inputs, from), join(this.outputs, to));
    }
    for (const script of test.after) await runScript(script);
    return ending;
  }

  /** Each version has a folder of another name, which a program may print. */
  withoutDir(text: string): string {
    return text.replaceAll(this.dir, '..');
  }

  private program(test: SirTest): string[] {
    const inVersion = (word: string): string => {
      const path = resolve(this.source, word);
      return path.startsWith(this.source) && isFile(path) ? path : word;
    };
    if (!test.driver) return this.command.map(inVersion);
    const [name, ...rest] = test.driver.map(inVersion);
    const script = [resolve(this.dir, 'testscripts', name)].find(isFile);
    return [...(script ? interpreted(script) : [name]), ...rest];
  }

  private script(name: string, { place }: SirTest): string {
    const script = ['testscripts', 'inputs'].map((folder) => resolve(this.dir, folder, name)).find(isFile);
    if (script) return script;
    throw new UsageError(
      `the script "${name}" is not in ${this.object.shown(this.object.path('testplans.alt/testscripts'))}.`,
      place,
    );
  }
}

function interpreted(script: string): string[] {
  if (/\.[cm]?js$/.test(script)) return [process.execPath, script];
  try {
    accessSync(script, constants.X_OK);
    return readFileSync(script, 'latin1').startsWith('#!') ? [script] : ['sh', script];
  } catch {
    return ['sh', script];
  }
}

function findAbove(dir: string, name: string): string | undefined {
  if (existsSync(join(dir, name))) return join(dir, name);
  return dirname(dir) === dir ? undefined : findAbove(dirname(dir), name);
}
