/** What every adapter must do. Runners are slow to start, so one run serves many checks. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { SELECTION_VARIABLE } from '../../../src/hooks/runners/selection';
import { DIALECTS, library, manifest, SETUPS, testFile } from './dialects';
import { brief, record, run } from './recording';
import { runnerProject } from './support';

const FUNCTIONS =
  `loading suiteUp suiteDown up down first second wrong later twinA twinB never beforeSkip other
  brokenHook brokenEach attempt1 attempt2 leftStart leftEnd rightStart rightEnd brokenLoad`.split(/\s+/);

const basics = ({ skipsItself = '' }) => `lib.loading();
describe('outer', () => {
  before(() => { lib.suiteUp(); });
  after(() => { lib.suiteDown(); });
  beforeEach(() => { lib.up(); });
  afterEach(() => { lib.down(); });
  it('first', () => { lib.first(); lib.first(); });
  it('wrong', () => { lib.wrong(); throw new Error('no good'); });
  describe('inner', () => {
    it('waits', async () => { await new Promise((done) => setTimeout(done, 5)); lib.later(); });
  });
});
describe('names', () => {
  it('twin', () => { lib.twinA(); });
  it('twin', () => { lib.twinB(); });
  it.skip('skipped', () => { lib.never(); });
  ${skipsItself}
});`;

const hooks = `
describe('bad each', () => {
  beforeEach(() => { lib.brokenEach(); throw new Error('each broke'); });
  it('victim', () => { lib.never(); });
});
describe('bad suite', () => {
  before(() => { lib.brokenHook(); throw new Error('hook broke'); });
  it('unreached', () => { lib.never(); });
});`;

// Neither can end before the other has started.
const together = (it) => `
  let letLeft, letRight;
  const left = new Promise((done) => (letLeft = done)), right = new Promise((done) => (letRight = done));
  ${it}('left', async () => { lib.leftStart(); letRight(); await left; lib.leftEnd(); });
  ${it}('right', async () => { lib.rightStart(); letLeft(); await right; lib.rightEnd(); });`;

const flaky = `if (++tries === 1) { lib.attempt1(); throw new Error('not yet'); } lib.attempt2();`;

function suite(dialect, tests) {
  const files = Object.entries(tests).map(([name, body]) => [
    `test/${name}.test.js`,
    testFile(dialect, body),
  ]);
  return {
    'package.json': manifest(dialect),
    'src/lib.js': library(dialect, FUNCTIONS),
    ...Object.fromEntries(files),
  };
}

test.for(SETUPS)('$title makes each test an input', (setup) => {
  const { runner, retried, concurrent, skipsItself, versions } = setup;
  const dir = runnerProject(
    suite(setup, {
      basics: basics(setup),
      hooks: hooks + (retried ? `let tries = 0; describe('retries', () => { ${retried(flaky)} });` : ''),
      together: concurrent?.(together) ?? `it('alone', () => {});`,
    }),
    versions,
  );
  const { status, inputs, background, named, calls } = record(dir);
  expect(status).not.toBe(0);

  // Per-test hooks belong to their test.
  expect(
    inputs
      .filter(({ file }) => file === 'test/basics.test.js')
      .map(brief)
      .sort(),
  ).toEqual([
    ['names > skipped', 'skipped', ''],
    ...(skipsItself ? [['names > skips itself', 'skipped', 'beforeSkip']] : []),
    ['names > twin', 'passed', 'twinA'],
    ['names > twin', 'passed', 'twinB'],
    ['outer > first', 'passed', 'down first up'],
    ['outer > inner > waits', 'passed', 'down later up'],
    ['outer > wrong', 'failed', 'down up wrong'],
  ]);
  expect(named('outer > first')[0]).toMatchObject({
    calls: { first: 2 },
    test: { runner, titles: ['outer', 'first'] },
  });
  expect(named('outer > wrong')[0].failure).toBe('no good');
  expect(new Set(named('names > twin').map(({ test }) => test.id)).size).toBe(2);

  // Loading and suite-level hooks are their file's background.
  const backgroundOf = (name) => background.filter(({ calls }) => calls[name]);
  const file = 'test/basics.test.js';
  expect(backgroundOf('loading')).toMatchObject([{ file, test: { role: 'load' } }]);
  for (const hook of ['suiteUp', 'suiteDown']) {
    expect(backgroundOf(hook)).toMatchObject([
      { file, test: { role: 'hook', titles: ['outer', expect.any(String)] } },
    ]);
  }

  expect(named('bad each > victim')).toMatchObject([
    { outcome: 'failed', failure: 'each broke', calls: { brokenEach: 1 } },
  ]);
  expect(inputs.filter(({ calls }) => calls.brokenHook)).toMatchObject([
    {
      name: expect.stringMatching(/^bad suite > /),
      file: 'test/hooks.test.js',
      outcome: 'failed',
      failure: 'hook broke',
    },
  ]);

  if (retried) {
    expect(inputs.filter(({ name }) => name.includes('flaky')).map(brief)).toEqual([
      ['retries > flaky (attempt 1)', 'failed', 'attempt1'],
      ['retries > flaky', 'passed', 'attempt2'],
    ]);
  }

  const overlapping = concurrent ? ['left', 'right'] : [];
  expect(inputs.filter(({ overlapped }) => overlapped).map(({ name }) => name)).toEqual(
    overlapping.map((side) => `together > ${side}`),
  );
  for (const side of overlapping) {
    const own = { [`${side}Start`]: 1, [`${side}End`]: 1 };
    expect(named(`together > ${side}`)[0].calls).toMatchObject(own);
    // What both were charged for still counts once.
    expect(calls).toMatchObject(own);
  }
  expect(calls).toMatchObject({ up: 3, down: 3, suiteUp: 1, loading: 1 });
  expect(calls).not.toHaveProperty('never');
});

describe.for(DIALECTS)('$runner', (dialect) => {
  const pair = `describe('pair', () => {
    it('twin', () => { lib.twinA(); });
    it('twin', () => { lib.twinB(); throw new Error('no good'); });
  });`;
  const pairInputs = [
    ['pair > twin', 'passed', 'twinA'],
    ['pair > twin', 'failed', 'twinB'],
  ];

  test('a file that fails to load is a failed input', () => {
    const dir = runnerProject(suite(dialect, { broken: `lib.brokenLoad(); throw new Error('load broke');` }));
    expect(record(dir).inputs).toMatchObject([
      {
        name: 'test/broken.test.js',
        file: 'test/broken.test.js',
        outcome: 'failed',
        // Mocha may try it twice, with `require` and with `import`.
        calls: { brokenLoad: expect.any(Number) },
      },
    ]);
  });

  test('TypeScript keeps its own lines', () => {
    const { script, head } = dialect.typescript;
    const source = `interface Box { size: number }\n\nexport function sizeOf(box: Box | undefined): number {\n  if (box === undefined) return 0;\n  return box.size;\n}\n`;
    const dir = runnerProject({
      'package.json': manifest({ ...dialect, script }),
      'tsconfig.json': {
        compilerOptions: { strict: true, types: ['jest'], skipLibCheck: true, lib: ['es2020'] },
      },
      'src/box.ts': source,
      'test/a.test.ts': `${head}\nimport { sizeOf } from '../src/box';\nit('measures', () => { sizeOf({ size: 1 }); });`,
    });
    const { status, output, inputs, profile } = record(dir);
    expect(status, output).toBe(0);
    expect(inputs).toMatchObject([{ name: 'measures', file: 'test/a.test.ts', calls: { sizeOf: 1 } }]);
    expect(profile.files.map(({ source }) => source)).toEqual([source]);
  });

  test('a selection skips tests and files, and runs what it does not name', () => {
    const dir = runnerProject(suite(dialect, { a: pair, b: `it('other', () => { lib.other(); });` }));
    const failing = record(dir).inputs.find(({ outcome }) => outcome === 'failed');
    const selection = {
      skip: { [join(dir, failing.file)]: [failing.test.id] },
      skipFiles: [join(dir, 'test/b.test.js')],
    };
    writeFileSync(join(dir, 'selection.json'), JSON.stringify(selection));
    const { status, output, inputs, calls } = record(dir, undefined, {
      env: { [SELECTION_VARIABLE]: join(dir, 'selection.json') },
    });
    expect(status, output).toBe(0);
    expect(inputs.map(brief)).toEqual([pairInputs[0]]);
    expect(calls).toEqual({ twinA: 1 });
  });

  test('the explicit configuration works alone, and an error gives it when it is missing', () => {
    const env = { PATH_SPECTRA_ADAPTERS: 'explicit' };
    const refused = run(runnerProject(suite(dialect, { a: pair })), undefined, { env });
    expect(refused.status).toBe(2);
    expect(refused.stderr).toMatch(/nothing was recorded: .* no test was seen.*path-spectra\//);

    const { script, files } = dialect.explicit;
    const dir = runnerProject({ ...suite({ ...dialect, script }, { a: pair }), ...files });
    expect(record(dir, undefined, { env }).inputs.map(brief)).toEqual(pairInputs);
    // Beside the automatic adapter it counts nothing twice.
    expect(record(dir).inputs.map(brief)).toEqual(pairInputs);
  });

  test('tests that reach no included file are an error', () => {
    const dir = runnerProject({ ...suite(dialect, { a: pair }), 'src/unused.js': 'console.log(1);' });
    const { status, stderr } = run(dir, undefined, { options: ['--include', 'src/unused.js'] });
    expect(status).toBe(2);
    expect(stderr).toContain('none of them reached an included source file');
  });
});
