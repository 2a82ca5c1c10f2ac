// A made-up project with Mocha tests, and the commands that record it, read its profile or read its files.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../support.mjs';

const FUNCTIONS = 10;
/** Each test calls every function of this many files. */
const FILES_PER_TEST = 25;
const EDITED_ONE_IN = 20;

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

const suiteText = (files, tests) => `const files = [
${Array.from({ length: files }, (_, file) => `  Object.values(require('./src/${file}')),`).join('\n')}
];
for (let test = 0; test < ${tests}; test++) {
  it('test ' + test, () => {
    let wrong = 0;
    for (let visit = 0; visit < ${FILES_PER_TEST}; visit++) {
      const steps = files[(test * 7 + visit * visit * 31 + visit) % ${files}];
      for (const step of steps) if (step(test + visit) < 0) wrong++;
    }
    if (wrong > 0 && test % 11 === 0) throw new Error('negative');
  });
}
`;

/** The files and the tests both grow. */
export function* suite(times, cwd) {
  const [files, tests] = [100 * times, 2_000 * times];
  const functions = Array.from({ length: FUNCTIONS }, (_, index) => functionText(index)).join('');
  const sources = Array.from({ length: files }, (_, file) => [
    `src/${file}.js`,
    functions.replace(/\n$/, `// ${file}\n`),
  ]);
  const mocha = [
    process.execPath,
    join(ROOT, 'node_modules/mocha/bin/_mocha'),
    '--reporter=min',
    '--pass-on-failing-test-suite',
    'suite.test.js',
  ];
  const step = (words, more) => ({ label: `\`${words}\``, args: words.split(' '), ...more });
  const run = ['run', '--include', 'src/*.js', '--', ...mocha];
  yield {
    label: '`run`',
    size: '2,000 Mocha tests over 20,000 lines',
    files: { ...Object.fromEntries(sources), 'suite.test.js': suiteText(files, tests) },
    args: run,
  };
  yield step('inputs --at src/7.js:9');
  yield step('coverage');
  yield step('coverage -r json -r lcovonly -r cobertura');
  yield step('coverage -r html');
  yield step('compare --json');
  yield step('compare failed passed');
  yield step('report');
  yield step('impact --order paths');
  yield step('import coverage/coverage-final.json --store imported');

  const profile = readFileSync(join(cwd, '.path-spectra/run.profile'));
  const copies = { 'a/.path-spectra/run.profile': profile, 'b/.path-spectra/run.profile': profile };
  yield step('merge a b --packages --store merged', { size: 'Two such profiles', files: copies });

  const edited = sources
    .filter((_, file) => file % EDITED_ONE_IN === 0)
    .map(([path, text]) => [path, text.replace('sum *= 2', 'sum *= 3')]);
  yield step('impact', { size: 'Edits in 5 of its files', files: Object.fromEntries(edited) });
  yield step('instrument src probed');
}
