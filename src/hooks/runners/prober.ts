import { currentRecorder, type Recorder } from '../recorder-handle';

/** What a runner with a module loader of its own needs, whichever kind of probes it is given. */
export type Prober = Pick<Recorder, 'includes' | 'instrument' | 'note' | 'exposeTo'>;

/** A recording of shared state has no recorder, and leaves its prober here. */
export const PROBER_KEY = Symbol.for('path-spectra.prober');

export function currentProber(): Prober | undefined {
  return (process as unknown as Record<symbol, Prober | undefined>)[PROBER_KEY] ?? currentRecorder();
}
