// Every command at a usual size and at ten times that. The target is at most 12 times the time and memory.
// Arguments choose subjects: node bench/ten-times.bench.mjs suite axioms
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { measure } from './suites-measure.mjs';
import { CLI, printRow, printTable, workFolder } from './support.mjs';
import { SUBJECTS } from './ten-times/subjects.mjs';

const TARGET = 12;

async function measureSteps(name, times) {
  const cwd = join(workFolder('ten-times'), name);
  const write = (files = {}) => {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(cwd, path)), { recursive: true });
      writeFileSync(join(cwd, path), text);
    }
  };
  rmSync(cwd, { recursive: true, force: true });
  const results = [];
  for (const { label, size, files, args } of SUBJECTS[name](times, cwd)) {
    write(files);
    results.push({ label, size, ...(await measure([process.execPath, CLI, ...args], { cwd })) });
  }
  rmSync(cwd, { recursive: true });
  return results;
}

printTable([
  ['Command', 'Usual input', 'Usual', 'Ten times that', 'Time', 'Processor time', 'Memory', 'Met'],
]);
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SUBJECTS)) {
  const usual = await measureSteps(name, 1);
  const larger = await measureSteps(name, 10);
  usual.forEach((small, index) => {
    const large = larger[index];
    const cost = ({ seconds, megabytes }) => `${seconds.toFixed(1)} s, ${megabytes} MB`;
    const ratios = ['seconds', 'cpu', 'megabytes'].map((figure) => large[figure] / small[figure]);
    const isMissed = ratios.some((ratio) => ratio > TARGET);
    const shown = ratios.map((ratio) => ratio.toFixed(1));
    printRow([small.label, small.size ?? '', cost(small), cost(large), ...shown, isMissed ? 'no' : 'yes']);
  });
}
