import { readFileSync, renameSync, rmSync, statSync, utimesSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { messageOf } from '../common/usage-error';
import { abandonedRecordings } from '../hooks/abandoned';
import { SETTINGS_FILE } from '../hooks/inherited';
import type { SessionSettings } from '../hooks/recording-folder';
import { type Collected, Session } from '../hooks/session';
import type { ProfileBuilder } from '../profile/builder';
import type { InputInfo, Origin } from '../profile/profile';
import { Store, type StoreOptions } from '../profile/store';
import { addTestInputs } from './command/test-inputs';
import { LOADING } from './file/record';

/** Each attempt puts its process id before the folder's name. */
const TRIED_TWICE = /^(\d+-){3}/;
const INTERRUPTED =
  'Path Spectra was killed during this recording: the input in flight and those after it are missing.';

/**
 * Saves the finished inputs of recordings that were killed, each as the profile `NAME-interrupted`, and
 * returns what to tell the user. The profile `NAME` stays as it was, and stays the newest.
 */
export function recoverRecordings(options: StoreOptions = {}): string[] {
  const store = new Store(options);
  return abandonedRecordings(store).flatMap((abandoned) => {
    const dir = join(dirname(abandoned), `${process.pid}-${basename(abandoned)}`);
    try {
      renameSync(abandoned, dir);
    } catch {
      // Another command is recovering it.
      return [];
    }
    try {
      // Or a recording that kills its reader would kill every later command.
      if (TRIED_TWICE.test(basename(abandoned))) throw new Error('two attempts to read it were killed too.');
      return recover(store, dir) ?? [];
    } catch (error) {
      return `An earlier recording was killed, and nothing of it could be saved: ${messageOf(error)}`;
    } finally {
      rmSync(dir, { recursive: true, force: true, maxRetries: 3 });
    }
  });
}

function recover(store: Store, dir: string): string | undefined {
  const settings = JSON.parse(readFileSync(join(dir, SETTINGS_FILE), 'utf8')) as SessionSettings;
  if (!settings.purpose) return undefined;
  const { origin } = settings.purpose;
  const collected = new Session({ dir, settings, started: Date.now() }).collect();
  const killed = `An earlier recording of "${settings.purpose.name}" was killed`;
  if (collected.counts.size === 0) return `${killed} before it had recorded anything.`;

  const builder = withInputs(collected, origin, settings.root);
  builder.notes.add(INTERRUPTED);
  const name = `${settings.purpose.name}-interrupted`;
  const oldest = store
    .names()
    .filter((each) => each !== name)
    .at(-1);
  store.write(
    builder.build({ name, origin, sets: [...new Set(builder.inputs.flatMap(({ sets }) => sets))] }),
  );
  if (oldest !== undefined) {
    const before = new Date(statSync(store.fileOf(oldest)).mtimeMs - 1000);
    utimesSync(store.fileOf(name), before, before);
  }
  return `${killed}, and the input in flight is lost. What had finished is saved: use --profile ${name}.`;
}

function withInputs(collected: Collected, origin: Origin, root: string): ProfileBuilder {
  if (origin.kind === 'command') {
    const { command } = origin;
    const whole: InputInfo = {
      name: command.join(' '),
      kind: 'input',
      sets: [],
      outcome: 'failed',
      failure: 'interrupted',
    };
    return addTestInputs(collected, { root, command, whole });
  }
  const { builder, counts, reported } = collected;
  builder.addInput(LOADING, counts.get(''));
  for (const [owner, info] of reported) builder.addInput(info, counts.get(owner));
  return builder;
}
