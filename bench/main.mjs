// Runs every NAME.bench.mjs in this folder, or those named: `npm run bench -- hot-code suites`.
import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { ROOT } from './support.mjs';

const SUFFIX = '.bench.mjs';
const known = readdirSync(join(ROOT, 'bench'))
  .filter((file) => file.endsWith(SUFFIX))
  .map((file) => file.slice(0, -SUFFIX.length));
const chosen = process.argv.length > 2 ? process.argv.slice(2) : known;
const unknown = chosen.filter((name) => !known.includes(name));
if (unknown.length > 0) {
  console.error(`No benchmark is named ${unknown.join(' or ')}. There are: ${known.join(', ')}.`);
  process.exit(2);
}

const node = (script) => execFileSync(process.execPath, [script], { cwd: ROOT, stdio: 'inherit' });
node('scripts/build.mjs');
console.log(`Node ${process.version}, ${cpus().length} cores of ${cpus()[0].model}`);
for (const name of chosen) {
  console.log(`\n## ${name}\n`);
  node(join('bench', name + SUFFIX));
}
