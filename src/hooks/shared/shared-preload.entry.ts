/** Runs first in every process and worker thread of a recording of shared state. */
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { displayPath } from '../../common/files';
import { messageOf } from '../../common/usage-error';
import { instrumentShared } from '../../instrument/shared/instrument';
import { watchAtomics } from '../../runtime/shared/buffers';
import { FACTS_EXTENSION, openJournal, tell } from '../../runtime/shared/facts';
import { watchMessages } from '../../runtime/shared/messages';
import { ProbedFile } from '../../runtime/shared/probes';
import { INSERTION_END, SHARED_RUNTIME } from '../../runtime/shared/table';
import { hideProbesFromToString } from '../disguise';
import { fileFilter } from '../file-filter';
import { passOnInheritance, receiveInheritance } from '../inheritance';
import { hookLoaders } from '../loaders';
import { SETTINGS_FILE } from '../inherited';
import { attachOwnLoaders } from '../runners';
import { type Prober, PROBER_KEY } from '../runners/prober';
import type { SessionSettings } from '../recording-folder';
import { checkTypesWithoutProbes } from '../type-checking';
import { withoutSharedProbes } from './function-text';

/** Jest and Vitest move these calls to the top of their file, and know them only as they are written. */
const HOISTED_MOCK = /\b(jest|vi)\s*\.(mock|unmock|hoisted)\(/;

const note = (text: string): void => tell({ is: 'note', text });

// One for all contexts, since Jest copies globals into its sandbox.
const openFile = (table: string): ProbedFile => new ProbedFile(table);
const exposed = new WeakSet<object>();

function exposeTo(global: object): void {
  if (exposed.has(global)) return;
  exposed.add(global);
  Object.defineProperty(global, SHARED_RUNTIME, { value: openFile });
  watchAtomics((global as typeof globalThis).Atomics);
  hideProbesFromToString(global, withoutSharedProbes);
}

const inheritance = receiveInheritance();
const settingsFile = inheritance && join(inheritance.dir, SETTINGS_FILE);
// Without the file, the recording is over and this process is started by one that outlived it.
if (settingsFile && existsSync(settingsFile)) {
  const { root, rules } = JSON.parse(readFileSync(settingsFile, 'utf8')) as SessionSettings;
  const probed = new Map<string, { source: string; code: string }>();
  const probe = (file: string, source: string): string => {
    if (source.includes(INSERTION_END)) return source;
    const path = displayPath(root, file);
    try {
      if (HOISTED_MOCK.test(source)) throw new Error('they would keep its mocks from being hoisted.');
      if (probed.get(file)?.source !== source)
        probed.set(file, { source, code: instrumentShared(source, path) });
      return probed.get(file)!.code;
    } catch (error) {
      note(`${path} ran without probes: ${messageOf(error)}`);
      return source;
    }
  };

  exposeTo(globalThis);
  passOnInheritance(() => inheritance);
  const { worker, script, process: family } = watchMessages();
  openJournal(join(inheritance.dir, `${family}_${worker}${FACTS_EXTENSION}`), {
    is: 'start',
    process: family,
    worker,
    script,
  });
  const includes = fileFilter(rules);
  const instrument: Prober['instrument'] = (file, source) => (includes(file) ? probe(file, source) : source);
  const prober: Prober = { includes, instrument, note, exposeTo };
  Object.defineProperty(process, PROBER_KEY, { value: prober });
  checkTypesWithoutProbes({
    instrument,
    withoutProbes: withoutSharedProbes,
    hasProbes: (text) => text.includes(INSERTION_END),
  });
  hookLoaders(includes, probe);
  attachOwnLoaders();
}
