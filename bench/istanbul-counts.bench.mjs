// Compares our statement and function counts with istanbul's, one by one, on the hot-code libraries.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { copyForIstanbul, globOf, installLibraries } from './hot-code/libraries.mjs';
import { WORKLOADS } from './hot-code/workloads.mjs';
import { CLI, printTable, ROOT } from './support.mjs';

const cwd = installLibraries();
const ONCE = join(ROOT, 'bench/hot-code/once.mjs');
const place = ({ line, column }) => `${line}:${column}`;

/** Counts by file, kind and place. Functions go by where their body starts. */
function countsOf(coverage) {
  const counts = new Map();
  for (const [path, { statementMap, s, fnMap, f }] of Object.entries(coverage)) {
    const file = path.slice(cwd.length + 1).replace('-istanbul', '');
    for (const [id, { start, end }] of Object.entries(statementMap))
      counts.set(`statement ${file}:${place(start)}-${place(end)}`, s[id]);
    for (const [id, { loc }] of Object.entries(fnMap))
      counts.set(`function ${file}:${place(loc.start)}`, f[id]);
  }
  return counts;
}

const rows = [];
for (const name of Object.keys(WORKLOADS)) {
  copyForIstanbul(cwd, name);
  const run = (args, env) =>
    execFileSync(process.execPath, args, {
      cwd,
      env: { ...process.env, ...env },
      maxBuffer: 2 ** 28,
      stdio: ['ignore', 'pipe', 'ignore'],
    });
  const theirs = countsOf(JSON.parse(run([ONCE, name], { LIBRARY_SUFFIX: '-istanbul' })));
  run([CLI, 'run', '--include', globOf(name), '--reporter', 'json', '--', process.execPath, ONCE, name]);
  const ours = countsOf(JSON.parse(readFileSync(join(cwd, 'coverage/coverage-final.json'), 'utf8')));

  const fileOf = (key) => key.split(/[ :]/)[1];
  const ourFiles = new Set([...ours.keys()].map(fileOf));
  // Istanbul knows only the files that were loaded, and we show a built file as its sources.
  const files = new Set([...theirs.keys()].map(fileOf).filter((file) => ourFiles.has(file)));
  const keys = [...new Set([...theirs.keys(), ...ours.keys()])].filter((key) => files.has(fileOf(key)));
  const different = keys.filter((key) => theirs.get(key) !== ours.get(key));
  for (const key of different.slice(0, 5))
    console.log(`${key}: istanbul ${theirs.get(key)}, ours ${ours.get(key)}`);
  const ofKind = (kind) => keys.filter((key) => key.startsWith(kind)).length;
  if (keys.length > 0) rows.push([name, ofKind('statement'), ofKind('function'), different.length]);
}
printTable([['Library', 'Statements', 'Functions', 'Different'], ...rows]);
