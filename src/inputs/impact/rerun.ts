/** Records again what a profile was made from, less the inputs that need not run. */
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { UsageError } from '../../common/usage-error';
import { DEPENDENCY_FILE } from '../../hooks/project-files';
import { SELECTION_VARIABLE, type TestSelection } from '../../hooks/runners/selection';
import { testDetailsOf } from '../../hooks/runners/test-details';
import { inputKey, isUnwatched, survey, type Surroundings, surroundingsOf } from '../../hooks/surroundings';
import type { InputInfo, Profile } from '../../profile/profile';
import { Store, type StoreOptions } from '../../profile/store';
import type { ForegroundOptions } from '../command/foreground';
import { recordCommand, type RecordOptions } from '../command/record';
import { recordInputs } from '../file/record';

export interface RerunOptions extends StoreOptions, Pick<ForegroundOptions, 'stdout' | 'signal'> {}

export interface Plan {
  /** The `inputKey` of each input to leave out. */
  kept: Set<string>;
  /** Test files that need not load. */
  idleFiles: Set<string>;
  /** Test files to start with. */
  first: string[];
}

export interface Rerun {
  profiles: Profile[];
  /** The first status that is not 0. */
  status: number;
  /** A signal ended a command. */
  wasKilled?: boolean;
}

export const EVERYTHING: Plan = { kept: new Set(), idleFiles: new Set(), first: [] };

/** With `root`, a copy of the working directory, the code there runs instead. */
export async function rerun(
  profile: Profile,
  plan: Plan,
  options: RerunOptions,
  root?: string,
): Promise<Rerun> {
  const { origin, name } = profile;
  if (origin.kind === 'other') {
    throw new UsageError(
      `the profile "${name}" can't be run again (${origin.description}). Name one that \`run\` or \`profile\` made, with --profile.`,
    );
  }
  const store = new Store(options);
  if (origin.kind === 'inputs') {
    const only = (input: { name: string; set: string }): boolean =>
      !plan.kept.has(inputKey({ name: input.name, sets: [input.set], kind: 'input', outcome: 'passed' }));
    const recorded = await recordInputs({
      ...options,
      profile: name,
      file: origin.file,
      only: plan.kept.size > 0 ? only : undefined,
      root,
    });
    return { profiles: [recorded], status: 0 };
  }

  const scratch = mkdtempSync(join(tmpdir(), 'path-spectra-selection-'));
  try {
    const selection = join(scratch, 'selection.json');
    writeFileSync(selection, JSON.stringify(selectionOf(profile, plan, realpathSync(store.cwd))));
    const env = plan === EVERYTHING ? {} : { [SELECTION_VARIABLE]: selection };
    const place = root === undefined ? {} : { cwd: root, store: store.dir };
    const result: Rerun = { profiles: [], status: 0 };
    for (const { command, set } of commandsOf(profile, plan)) {
      const words =
        root === undefined
          ? command
          : command.map((word) => word.replaceAll(join(store.cwd, '/'), join(root, '/')));
      const recording = await recordCommand({
        ...options,
        ...origin,
        ...place,
        profile: name,
        command: words,
        set,
        env,
      });
      result.wasKilled ||= recording.signal !== null;
      for (const input of recording.profile.inputs)
        if (isUnwatched(profile, input)) input.name = command.join(' ');
      result.profiles.push(recording.profile);
      result.status ||= recording.status;
    }
    return result;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

function commandsOf(profile: Profile, { kept }: Plan): Pick<RecordOptions, 'command' | 'set'>[] {
  const { origin, inputs, sets, name } = profile;
  const commands = surroundingsOf(profile)?.commands ?? (origin.kind === 'command' ? [origin.command] : []);
  if (commands.length === 1) return [{ command: commands[0], set: sets[0] }];
  const commandOf = (input: InputInfo): string[] => {
    const command = commands.find((words) => words.join(' ') === input.name);
    if (command && !testDetailsOf(input)) return command;
    throw new UsageError(
      `the profile "${name}" joins several test runs, and does not say what set them apart. Record each again with \`run\`.`,
    );
  };
  return inputs
    .filter((input) => input.kind === 'input' && !kept.has(inputKey(input)))
    .map((input) => ({ command: commandOf(input), set: input.sets[0] }));
}

function selectionOf({ inputs }: Profile, { kept, idleFiles, first }: Plan, root: string): TestSelection {
  const skip: Record<string, string[]> = {};
  for (const input of inputs) {
    const test = testDetailsOf(input);
    if (test?.role === 'test' && input.file && kept.has(inputKey(input)))
      (skip[resolve(root, input.file)] ??= []).push(test.id);
  }
  const absolute = (files: Iterable<string>): string[] => [...files].map((file) => resolve(root, file));
  return { skip, skipFiles: absolute(idleFiles), first: absolute(first) };
}

/** An input that did not run again still depends on what it read then. */
export function joinSurroundings(
  profile: Profile,
  old: Profile,
  fresh: Profile[],
  recording: Parameters<typeof survey>[1],
): Surroundings {
  const [before, ...now] = [old, ...fresh].map(surroundingsOf);
  const ran = new Set(
    fresh.flatMap(({ inputs }) => inputs.filter(({ kind }) => kind === 'input').map(inputKey)),
  );
  const reads = Object.fromEntries(Object.entries(before?.reads ?? {}).filter(([key]) => !ran.has(key)));
  for (const [key, paths] of now.flatMap((each) => Object.entries(each?.reads ?? {}))) {
    reads[key] = [...new Set([...(reads[key] ?? []), ...paths])];
  }
  const known = [before, ...now].flatMap((each) => Object.keys(each?.files ?? {}));
  const surroundings = survey(
    profile,
    recording,
    reads,
    new Set(known.filter((path) => DEPENDENCY_FILE.test(path))),
  );
  return { ...surroundings, commands: before?.commands ?? surroundings.commands };
}
