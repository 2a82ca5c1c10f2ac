import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../common/attempt';
import { rememberRealFiles } from '../common/real-files';
import { passOnInheritance, receiveInheritance } from './inheritance';
import { SETTINGS_FILE } from './inherited';
import { hookLoaders } from './loaders';
import { nativePart } from './process-bindings';
import { type RecorderSettings, ThreadRecorder } from './recorder';
import { currentRecorder, RECORDER_KEY } from './recorder-handle';
import { attachRunners } from './runners';
import { checkTypesWithoutProbes } from './type-checking';

/** Undefined if the recording is over, and this process is started by one that outlived it. */
function readSettings(dir: string): RecorderSettings | undefined {
  return attempt(() => JSON.parse(readFileSync(join(dir, SETTINGS_FILE), 'utf8')) as RecorderSettings);
}

const inheritance = receiveInheritance();
// Under the permission model we could neither write counts nor follow child processes.
const canRecord = inheritance && !process.permission && !currentRecorder();
const settings = canRecord && readSettings(inheritance.dir);
if (settings) {
  rememberRealFiles(nativePart('fs'));
  const recorder = new ThreadRecorder(inheritance, settings);
  Object.defineProperty(process, RECORDER_KEY, { value: recorder });
  passOnInheritance(
    () => ({ ...inheritance, owner: recorder.owner }),
    () => recorder.expectWorker(),
  );
  hookLoaders(recorder.includes, (file, source) => recorder.instrumentWithMap(file, source));
  checkTypesWithoutProbes(recorder);
  attachRunners(recorder);
}
