/** How one and the same test suite is spelled for each runner. */

const NAMES = 'describe, it, beforeEach, afterEach';

const nodeTest = {
  runner: 'node:test',
  head: `const { ${NAMES}, before, after } = require('node:test');`,
  script: 'node --test --test-concurrency=2',
  skipsItself: `it('skips itself', (t) => { lib.beforeSkip(); t.skip(); });`,
  concurrent: (tests) => `describe('together', { concurrency: true }, () => { ${tests('it')} });`,
  typescript: { script: 'node --import tsx --test test/a.test.ts', head: `import { it } from 'node:test';` },
  watch: ['node', '--test', '--watch'],
  explicit: { script: 'node --import path-spectra/node-test --test', files: {} },
};

const mocha = {
  runner: 'mocha',
  head: '',
  script: 'mocha',
  skipsItself: `it('skips itself', function () { lib.beforeSkip(); this.skip(); });`,
  retried: (body) => `it('flaky', function () { this.retries(2); ${body} });`,
  typescript: { script: 'mocha --require tsx/cjs test/a.test.ts', head: '' },
  watch: ['mocha', '--watch'],
  explicit: { script: 'mocha', files: { '.mocharc.json': { require: ['path-spectra/mocha'] } } },
};

const jest = {
  runner: 'jest',
  head: 'const before = beforeAll, after = afterAll;',
  script: 'jest --maxWorkers=2 --cacheDirectory=node_modules/.cache',
  retried: (body) => `jest.retryTimes(2); it('flaky', () => { ${body} });`,
  concurrent: (tests) => `describe('together', () => { ${tests('it.concurrent')} });`,
  typescript: { script: 'jest --preset ts-jest --cacheDirectory=node_modules/.cache', head: '' },
  watch: ['jest', '--watchAll', '--cacheDirectory=node_modules/.cache'],
  explicit: {
    script: 'jest -i --cacheDirectory=node_modules/.cache',
    files: {
      'jest.config.json': {
        testRunner: 'path-spectra/jest-runner',
        setupFiles: ['path-spectra/jest-setup', './test/setup.cjs'],
        transform: { '\\.[jt]sx?$': ['path-spectra/jest-transform', { inner: 'babel-jest' }] },
      },
      'test/setup.cjs': `require('../src/lib.js');`,
    },
  },
};

const vitest = {
  runner: 'vitest',
  esm: true,
  head: `import { ${NAMES}, beforeAll as before, afterAll as after } from 'vitest';`,
  script: 'vitest run --maxWorkers=2',
  skipsItself: `it('skips itself', (context) => { lib.beforeSkip(); context.skip(); });`,
  retried: (body) => `it('flaky', { retry: 2 }, () => { ${body} });`,
  concurrent: (tests) => `describe('together', () => { ${tests('it.concurrent')} });`,
  typescript: { script: 'vitest run', head: `import { it } from 'vitest';` },
  watch: ['vitest', '--watch'],
  explicit: {
    script: 'vitest run',
    files: {
      'vitest.config.mjs': `import { pathSpectra } from 'path-spectra/vitest';\nexport default { plugins: [pathSpectra()] };`,
    },
  },
};

export const DIALECTS = [nodeTest, mocha, jest, vitest];

export const [nodeMajor] = process.versions.node.split('.').map(Number);

const FOR_LATER_NODES = [
  { ...vitest, title: 'Vitest 5', versions: 'next' },
  { ...vitest, title: 'Vitest 4 without Vite', script: 'vitest run --experimental.viteModuleRunner=false' },
];

/** Every runner in its current and previous major version, and in its other ways of running files. */
export const SETUPS = [
  { ...nodeTest, title: 'node:test' },
  { ...mocha, title: 'Mocha 12' },
  { ...mocha, title: 'Mocha 12 in parallel', script: 'mocha --parallel --jobs 2' },
  { ...mocha, title: 'Mocha 11', versions: 'previous' },
  { ...jest, title: 'Jest 30' },
  { ...jest, title: 'Jest 29', versions: 'previous', script: jest.script.replace('--maxWorkers=2', '-i') },
  { ...vitest, title: 'Vitest 4' },
  { ...vitest, title: 'Vitest 4 in VM threads', script: `${vitest.script} --pool=vmThreads` },
  { ...vitest, title: 'Vitest 3', versions: 'previous', script: 'vitest run --pool=threads --no-isolate' },
  ...(nodeMajor >= 22 ? FOR_LATER_NODES : []),
];

/** A module of empty functions, by which a test's spectrum shows what it called. */
export function library({ esm }, names) {
  return names
    .map((name) =>
      esm ? `export function ${name}() { return 1; }` : `exports.${name} = function ${name}() { return 1; };`,
    )
    .join('\n');
}

export function testFile({ esm, head }, body) {
  return `${head} ${esm ? `import * as lib from '../src/lib.js';` : `const lib = require('../src/lib.js');`}\n${body}\n`;
}

export function manifest({ esm, script }) {
  return { type: esm ? 'module' : 'commonjs', scripts: { test: script } };
}
