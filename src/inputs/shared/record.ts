import { existsSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { bundlePath, INPUTS_FILE } from '../../common/files';
import { UsageError } from '../../common/usage-error';
import { SOURCE_FILE } from '../../hooks/file-filter';
import { nodeShim } from '../../hooks/node-shim';
import { preloadingEnvironment } from '../../hooks/recording-folder';
import { Session } from '../../hooks/session';
import { ProfileBuilder } from '../../profile/builder';
import type { Profile } from '../../profile/profile';
import { placeKey, type SharedModel } from '../../profile/shared/model';
import { Store, type StoreOptions } from '../../profile/store';
import { runInForeground } from '../command/foreground';
import { compileCacheOf } from '../load/compile-cache';
import { withRun } from '../runner/open-run';
import { runInputs } from '../runner/run-inputs';
import { type ArchvimpFiles, readArchvimp } from './archvimp';
import { gatherFacts } from './facts';

export interface SharedOptions extends StoreOptions, Partial<ArchvimpFiles> {
  /** An inputs file, or a script to run. */
  file?: string;
  command?: string[];
  /** For a script or a command. An inputs file has its own. */
  include?: string[];
  exclude?: string[];
  /** Sends the program's stdout to our stderr, when ours is for JSON. */
  stdout?: 'stderr';
  /** Passes the signals that we get on to the program, and keeps what it did until then. */
  relaySignals?: boolean;
  signal?: AbortSignal;
}

const LONGEST_LINE = 120;

export const isInputsFile = (file: string): boolean => INPUTS_FILE.test(file) || /\.jsonc?$/.test(file);

/** Gives a profile that holds the model, and the source of the files that it names. It stores nothing. */
export async function recordShared(options: SharedOptions): Promise<Profile> {
  const { file, command, variables, trace, paths } = options;
  const isArchvimp = [variables, trace, paths].some((given) => given !== undefined);
  if (Number(file !== undefined) + Number(!!command?.length) + Number(isArchvimp) !== 1) {
    throw new UsageError('give one of these: a file, a command after "--", or --variables with --trace.');
  }
  const store = new Store(options);
  const name = options.profile ?? 'shared';
  if (isArchvimp) {
    if (variables === undefined || trace === undefined)
      throw new UsageError("ArchViMP's files need both --variables and --trace.");
    const shared = await readArchvimp(store.cwd, { variables, trace, paths });
    const origin = { kind: 'other', description: `ArchViMP's trace ${trace}` } as const;
    return new ProfileBuilder().build({ name, origin, sets: [], details: { shared } });
  }

  if (file !== undefined && isInputsFile(file)) {
    return withRun({ ...options, file }, async (context) => {
      const { session, plan } = context;
      const results = await runInputs({ ...context, session: withSharedPreload(session) }, plan.inputs, {
        jobs: 1,
      });
      const failed = [...results.values()].filter(({ failure }) => failure).length;
      if (options.include?.length || options.exclude?.length)
        session.builder.notes.add('--include and --exclude were not used: an inputs file has its own.');
      if (failed > 0) session.builder.notes.add(`${failed} of ${results.size} inputs failed.`);
      return profileOf(session, store, name, `shared state in ${plan.file}`);
    });
  }

  if (file !== undefined && !existsSync(resolve(store.cwd, file)))
    throw new UsageError('there is no such file. A command goes after "--".', { file });
  const { include = [], exclude } = options;
  const script = file === undefined ? undefined : resolve(store.cwd, file);
  const session = new Session({
    store,
    include: include.length > 0 ? include : ['.', ...scriptsIn(script ? [script] : command!, store)],
    exclude,
  });
  try {
    const words = script ? scriptCommand(script, store) : command!;
    const env = withSharedPreload(session).env(process.env, '', true);
    const { status } = await runInForeground(words, { ...options, cwd: store.cwd, env });
    options.signal?.throwIfAborted();
    if (status !== 0) session.builder.notes.add(`The program exited with status ${status}.`);
    return profileOf(session, store, name, `shared state in ${file ?? basename(words[0])}`);
  } finally {
    session.dispose();
  }
}

/** A program that is named is meant, even if it lies elsewhere or is called like a test. */
function scriptsIn(words: string[], { cwd }: Store): string[] {
  return words.filter(
    (word) => SOURCE_FILE.test(word) && !word.includes('node_modules') && existsSync(resolve(cwd, word)),
  );
}

function scriptCommand(script: string, store: Store): string[] {
  if (/\.[cm]?js$/.test(script)) return [process.execPath, script];
  return [process.execPath, bundlePath('shared-script.cjs'), script, compileCacheOf(store)];
}

/** The session's folder and choice of files, with our preload in place of the one that counts paths. */
function withSharedPreload(session: Session): Session {
  const inheritance = { preload: bundlePath('shared-preload.cjs'), dir: session.dir, owner: '' };
  writeFileSync(join(session.dir, 'node'), nodeShim(inheritance.preload));
  const env: Session['env'] = (base, _owner, viaShell = false) =>
    preloadingEnvironment(inheritance, base, viaShell);
  return Object.assign(Object.create(session) as Session, { env });
}

function profileOf(session: Session, store: Store, name: string, description: string): Profile {
  const { model, notes, sawProbes } = gatherFacts(session.dir);
  const builder = new ProfileBuilder();
  for (const note of [...session.builder.notes, ...notes]) builder.notes.add(note);
  if (!sawProbes) {
    builder.notes.add(
      'Nothing was recorded: no included file was loaded. To watch a test or a package in node_modules, include it.',
    );
  }
  addSources(model, builder, (file) => session.profiledFile(resolve(store.cwd, file)));
  return builder.build({
    name,
    origin: { kind: 'other', description },
    sets: [],
    details: { shared: model },
  });
}

function addSources(model: SharedModel, builder: ProfileBuilder, read: Session['profiledFile']): void {
  const places = [...model.uses, ...model.hazards.flatMap(({ interleaving }) => interleaving)];
  const files = new Map([...new Set(places.map(({ file }) => file))].map((file) => [file, read(file)]));
  for (const file of files.values()) if (file) builder.addFile(file);
  for (const place of places) {
    const text = files.get(place.file)?.lines.lineText(place.line);
    if (text !== undefined) model.lines[placeKey(place)] ??= text.trim().slice(0, LONGEST_LINE);
  }
}
