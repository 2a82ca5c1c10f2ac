/** For Jest's `setupFiles`, first: lets probes run in the other setup files. */
import { currentRecorder } from '../../recorder-handle';

currentRecorder()?.exposeTo(globalThis);
