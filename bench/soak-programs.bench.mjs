// Soaks the small programs of test/inputs/soak/fixtures: half have a planted fault, and half are healthy but tricky.
// SOAK_SECONDS, SOAK_REPEATS and SOAK_JOBS set the size; arguments name programs. In full: SOAK_SECONDS=10 SOAK_REPEATS=10.
import { availableParallelism } from 'node:os';
import api from '../dist/api.cjs';
import { PROGRAMS, soakProgram } from '../test/inputs/soak/programs.mjs';
import { median, printTable } from './support.mjs';

const { SOAK_SECONDS = 4, SOAK_REPEATS = 1, SOAK_JOBS = availableParallelism() } = process.env;
const named = process.argv.slice(2);
const programs = PROGRAMS.filter(({ name }) => named.length === 0 || named.includes(name));
const runs = programs.flatMap((program) => Array.from({ length: Number(SOAK_REPEATS) }, () => ({ program })));

const queue = runs.values();
const lane = async () => {
  for (const run of queue)
    Object.assign(run, await soakProgram(api, run.program, { seconds: Number(SOAK_SECONDS) }));
};
await Promise.all(Array.from({ length: Number(SOAK_JOBS) }, lane));

const isRight = ({ program, kinds }) => `${kinds}` === `${program.kinds}`;
const row = (program) => {
  const own = runs.filter((run) => run.program === program);
  const shown = own.find((run) => !isRight(run)) ?? own[0];
  return [
    program.name,
    program.kinds[0] ?? 'nothing',
    `${own.filter(isRight).length}/${own.length}`,
    program.suspect ? Math.max(...own.map(({ rank }) => rank || Infinity)) : '',
    Math.round(median(own.map(({ iterations }) => iterations))),
    shown.findings.map(({ message }) => message).join('; '),
  ];
};
const [planted, healthy] = [1, 0].map((count) =>
  runs.filter(({ program }) => program.kinds.length === count),
);
const ordered = programs.toSorted((a, b) => b.kinds.length - a.kinds.length);
printTable([
  ['Program', 'Planted', 'Right', 'Worst rank of the cause', 'Iterations', 'Reported'],
  ...ordered.map(row),
]);
console.log(
  `\nIn ${SOAK_SECONDS} s each, ${SOAK_JOBS} at a time: ${planted.filter(isRight).length} of ${planted.length} runs found the planted fault and nothing else; ` +
    `${healthy.filter((run) => !isRight(run)).length} of ${healthy.length} healthy runs raised an alarm.`,
);
