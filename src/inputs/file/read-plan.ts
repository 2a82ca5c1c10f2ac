/** Reads an inputs file into a plan. Everything that can be refused without running an input is refused here. */
import { basename, dirname, join, relative, resolve } from 'node:path';
import { displayPath } from '../../common/files';
import { readTextFile } from '../../common/text-file';
import { UsageError } from '../../common/usage-error';
import { envWith } from '../runner/function-runner';
import { targetError } from '../runner/unloadable';
import { readCsv } from './csv';
import { type Parameter, parametersIn } from './parameters';
import type { Plan } from './plan';
import { type Entry, planInputs, writtenEntries } from './plan-inputs';
import type { CsvSet } from './schema';
import { ask, jsonSource, moduleSource } from './source';
import { commandTarget, functionTarget } from './target';

export interface PlanOptions {
  /** What `file` is relative to. */
  cwd: string;
  file: string;
  /** A copy of `cwd` that holds the code to run. */
  root?: string;
  /** Where the inputs module lies in `root`. */
  module?: string;
  cacheDir?: string;
  signal?: AbortSignal;
}

export const isInputsModule = (file: string): boolean => /\.[cm]?[jt]sx?$/i.test(file);

const globsOf = (globs: string | string[] = []): string[] => [globs].flat();

export async function readPlan({ cwd, root = cwd, signal, cacheDir, ...given }: PlanOptions): Promise<Plan> {
  const original = resolve(cwd, given.file);
  const file = displayPath(cwd, original) || '.';
  const path = join(root, relative(cwd, original));
  const dir = dirname(path);
  if (/\.[ct]sv$/i.test(file)) {
    throw new UsageError(
      'a CSV file is one set. Name it under "sets" in a NAME.inputs.json, which also says what to run.',
      { file },
    );
  }
  const text = readTextFile(original, 'the inputs file', { file });
  const module = isInputsModule(file) ? (given.module ?? path) : undefined;
  const worker = { cwd: dir, env: process.env, cacheDir, signal };
  const source = module ? await moduleSource(text, file, module, root, worker) : jsonSource(text, file);
  const { value } = source;
  const target = value.command ? commandTarget(source, dir, root) : functionTarget(source, path, module);
  const placeOf: Plan['placeOf'] = (key) => source.placeOf([key]);

  let parameters: Parameter[] = [];
  if (target.kind === 'function' && Object.values(value.sets).some((set) => !Array.isArray(set))) {
    const options = { ...worker, env: envWith(value.env ?? {}), nodeArgs: value.nodeArgs };
    const refuse: Parameters<typeof ask>[3] = (failure) =>
      targetError(root, { target, file, placeOf }, failure, value.env);
    parameters = parametersIn((await ask(options, { kind: 'source', target }, 'source', refuse)).text);
  }

  const notes: string[] = [];
  const entriesOf = (name: string): Entry[] => {
    const set = value.sets[name];
    if (Array.isArray(set)) return writtenEntries(source, name, Boolean(module));
    const { csv, ...settings }: CsvSet = typeof set === 'string' ? { csv: set } : set;
    const csvPath = resolve(dirname(original), csv);
    const shown = displayPath(cwd, csvPath);
    const csvText = readTextFile(csvPath, `${shown}, the set "${name}",`, source.placeOf(['sets', name]));
    const read = readCsv(csvText, { text: Boolean(value.command), ...settings, file: shown, parameters });
    notes.push(...read.notes);
    return read.inputs.map((input) => ({ ...input, file: shown }));
  };

  return {
    name: basename(file).replace(/(\.inputs)?\.\w+$/i, '') || 'inputs',
    file,
    dir,
    target,
    include: globsOf(value.include),
    exclude: globsOf(value.exclude),
    isolate: value.isolate ?? true,
    soak: value.soak ?? {},
    sets: source.sets,
    inputs: planInputs(source, entriesOf, Boolean(module)),
    notes,
    placeOf,
  };
}
