// Builds, then runs the tests; arguments go to Vitest.
import { spawnSync } from 'node:child_process';

for (const args of [
  ['scripts/build.mjs'],
  ['node_modules/vitest/vitest.mjs', 'run', ...process.argv.slice(2)],
]) {
  const { status } = spawnSync(process.execPath, args, { stdio: 'inherit' });
  if (status !== 0) process.exit(status ?? 1);
}
