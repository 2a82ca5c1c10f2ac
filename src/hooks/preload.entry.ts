/** Runs first in every process and worker thread of a recording. The rest comes from a code cache. */
import { bundlePath } from '../common/files';
import { loadBundle } from '../common/load-bundle';

const RECORDER = 'start-recorder.cjs';

// The permission model may let Node read this file alone.
if (process.permission?.has('fs.read', __dirname) ?? true) loadBundle(RECORDER);
// Programs list the modules that they have loaded.
delete require.cache[__filename];
delete require.cache[bundlePath(RECORDER)];
