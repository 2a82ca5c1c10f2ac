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
import { hookLoaders, restoreFileReads } from '../loaders';
import { SETTINGS_FILE } from '../recorder';
import type { SessionSettings } from '../session';
import { checkTypesWithoutProbes } from '../type-checking';
import { withoutSharedProbes } from './function-text';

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
      if (probed.get(file)?.source !== source)
        probed.set(file, { source, code: instrumentShared(source, path) });
      return probed.get(file)!.code;
    } catch (error) {
      tell({ is: 'note', text: `${path} ran without probes: ${messageOf(error)}` });
      return source;
    }
  };

  Object.defineProperty(globalThis, SHARED_RUNTIME, { value: (table: string) => new ProbedFile(table) });
  passOnInheritance(() => inheritance);
  const { worker, script, process: family } = watchMessages();
  watchAtomics();
  openJournal(join(inheritance.dir, `${family}_${worker}${FACTS_EXTENSION}`), {
    is: 'start',
    process: family,
    worker,
    script,
  });
  hideProbesFromToString(globalThis, withoutSharedProbes);
  const includes = fileFilter(rules);
  checkTypesWithoutProbes({
    instrument: (file, source) => (includes(file) ? probe(file, source) : source),
    withoutProbes: withoutSharedProbes,
    hasProbes: (text) => text.includes(INSERTION_END),
  });
  hookLoaders(includes, probe);
  restoreFileReads();
}
