// Opens and compares profiles of up to 20,000 Mocha tests over 200,000 lines, recorded by `run`.
import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CLI, printTable, ROOT, workFolder } from './support.mjs';

const SIZES = [5_000, 10_000, 20_000];
const FILES = 1_000;
const FUNCTIONS = 10;
/** Each test calls every function of this many files. */
const FILES_PER_TEST = 25;

/** 20 lines, with a loop and 5 decisions. */
const functionText = (index) => `function step${index}(n) {
  let sum = n + ${index};
  if (n % 2 === 0) {
    sum += 3;
  } else {
    sum -= 1;
  }
  if (n % 3 === 0 && sum > 10) {
    sum *= 2;
  }
  for (let i = 0; i < n % 3; i++) {
    sum += i;
  }
  if (n % 997 === ${index}) {
    return -1;
  }
  return Math.abs(sum);
}
exports.step${index} = step${index};

`;

const suiteText = `const files = Array.from({ length: ${FILES} }, (_, file) => Object.values(require('./src/' + file)));
for (let test = 0; test < Number(process.env.TESTS); test++) {
  it('test ' + test, () => {
    let wrong = 0;
    for (let visit = 0; visit < ${FILES_PER_TEST}; visit++) {
      const steps = files[(test * 7 + visit * visit * 31) % ${FILES}];
      for (const step of steps) if (step(test + visit) < 0) wrong++;
    }
    if (wrong > 0 && test % 11 === 0) throw new Error('negative');
  });
}
`;

const cwd = workFolder('scale');
rmSync(join(cwd, '.path-spectra'), { recursive: true, force: true });
mkdirSync(join(cwd, 'src'), { recursive: true });
const functions = Array.from({ length: FUNCTIONS }, (_, index) => functionText(index)).join('');
for (let file = 0; file < FILES; file++) {
  writeFileSync(join(cwd, `src/${file}.js`), functions.replace(/\n$/, `// ${file}\n`));
}
writeFileSync(join(cwd, 'suite.js'), suiteText);
writeFileSync(
  join(cwd, 'usage.cjs'),
  `process.on('exit', () => require('fs').writeFileSync('usage.json', JSON.stringify(process.resourceUsage())));`,
);

function measure(args) {
  const started = performance.now();
  const options = { cwd, stdio: ['ignore', 'ignore', 'inherit'] };
  const { status } = spawnSync(process.execPath, ['--require', './usage.cjs', CLI, ...args], options);
  if (status !== 0) throw new Error(`${args.join(' ')} exited with ${status}.`);
  const seconds = (performance.now() - started) / 1000;
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(readFileSync(join(cwd, 'usage.json'), 'utf8'));
  return [seconds, (userCPUTime + systemCPUTime) / 1e6, Math.round(maxRSS / 1024)];
}

const rows = [];
for (const tests of SIZES) {
  const mocha = [process.execPath, join(ROOT, 'node_modules/mocha/bin/_mocha'), '--reporter=min', 'suite.js'];
  const env = { ...process.env, TESTS: tests };
  spawnSync(process.execPath, [CLI, 'run', '--include', 'src/*.js', '--', ...mocha], {
    cwd,
    env,
    stdio: 'ignore',
  });
  const megabytes = Math.round(statSync(join(cwd, '.path-spectra/run.profile')).size / 2 ** 20);
  for (const args of [
    ['compare'],
    ['compare', '--json'],
    ['compare', 'failed', 'passed', '--json'],
    ['inputs', '--at', 'src/7.js:9'],
  ]) {
    rows.push([tests, megabytes, `\`${args.join(' ')}\``, ...measure(args)]);
  }
}
printTable([['tests', 'profile MB', 'command', 'seconds', 'CPU seconds', 'peak MB'], ...rows]);
