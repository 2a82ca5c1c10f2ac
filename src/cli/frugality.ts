const OPTIMISE_AFTER_MS = 5000;
/** V8 complains aloud of a flag that it doesn't know, so these are for the versions that we have tried. */
const LATEST_NODE = 24;

/**
 * Leaves the processor and memory to the command that we wait for. In a short run, V8's compiler and collector
 * threads would take more from it than they give us. V8 refuses code caches afterwards, so load bundles first.
 */
export function becomeFrugal(): void {
  if (parseInt(process.versions.node) > LATEST_NODE) return;
  const { setFlagsFromString } = process.getBuiltinModule('node:v8');
  setFlagsFromString('--no-opt --no-parallel-scavenge --semi-space-growth-factor=1');
  setTimeout(() => setFlagsFromString('--opt'), OPTIMISE_AFTER_MS).unref();
}
