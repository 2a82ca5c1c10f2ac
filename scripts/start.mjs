// What `npm start` shows: the year-2000 example from inputs to report, and then the packaged extension.
import { spawnSync } from 'node:child_process';

function step(title, ...args) {
  console.log(`\n## ${title}\n`);
  const { status } = spawnSync(process.execPath, args, { stdio: 'inherit' });
  if (status !== 0) process.exit(status ?? 1);
}

const CLI = 'dist/cli.cjs';
const example = ['--profile', 'year-2000'];

step('Building', 'scripts/build.mjs');
step('Profiling the year-2000 example', CLI, 'profile', 'examples/year-2000/year-2000.inputs.json');
step('Where its two sets part ways', CLI, 'compare', ...example);
step('Writing the report', CLI, 'report', '--out', 'path-spectra-report.html', ...example);
step('Packaging the extension', 'scripts/package.mjs');
