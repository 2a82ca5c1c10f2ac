// The truth comes from a full run. The cases share no file, so one run with all the edits serves them all.
import { expect, test } from 'vitest';
import { runnerProject } from '../../hooks/runners/support';
import { api, edit, impactOf, spectra } from './support';
import { TRICKY_COMMIT_EDITS, TRICKY_LOAD_EDITS } from './tricky-commit-edits';
import { TRICKY_EDITS } from './tricky-edits';
import { TRICKY_MODULE_EDITS } from './tricky-module-edits';
import { TRICKY_STATE_EDITS } from './tricky-state-edits';

const REQUIRES = "const { equal } = require('node:assert');\nconst lib = require('./lib');";
const ALL = Object.entries(TRICKY_EDITS);
const NODE_TEST = {
  header: `const { it } = require('node:test');\n${REQUIRES}`,
  command: ['node', '--test'],
};
const RUNNERS = {
  'node:test': NODE_TEST,
  'node:test, edits at load': { ...NODE_TEST, cases: Object.entries(TRICKY_LOAD_EDITS) },
  'mocha, everyday commits': {
    command: ['mocha', '*/*.test.js'],
    cases: Object.entries(TRICKY_COMMIT_EDITS),
  },
  mocha: {
    command: ['mocha', '*/*.test.js'],
    cases: [...ALL.filter(([, each]) => !each.stopsLoading), ...Object.entries(TRICKY_STATE_EDITS)],
  },
  jest: { command: ['jest', '-i'] },
  vitest: {
    header: "import { equal } from 'node:assert';\nimport * as lib from './lib';",
    command: ['vitest', 'run', '--globals', '--pool=threads'],
    cases: Object.entries(TRICKY_MODULE_EDITS),
    extension: 'ts',
  },
};

const within = (folder: string, files: object = {}) =>
  Object.fromEntries(Object.entries(files).map(([file, content]) => [`${folder}/${file}`, content]));

test.each(Object.entries(RUNNERS))(
  '%s: each test that ends differently was selected',
  (_, runner) => {
    const { header, command, cases, extension } = {
      header: REQUIRES,
      cases: ALL,
      extension: 'js',
      ...runner,
    };
    const files = cases.map(([name, { lib, tests, others }]) =>
      within(name, {
        ...others,
        [`lib.${extension}`]: lib,
        [`lib.test.${extension}`]: `${header}\n${tests}`,
      }),
    );
    const dir = runnerProject(Object.assign({}, ...files));
    const passing = (): string[] =>
      api
        .openProfile({ cwd: dir })
        .inputs.filter(({ kind, outcome }) => kind === 'input' && outcome === 'passed')
        .map(({ file, name }) => `${file} ${name}`);
    const { status, stdout, stderr } = spectra(dir, 'run', '--', ...command);
    expect(status, stdout + stderr).toBe(0);
    const before = passing();
    const selected = cases.map(([name, { edits }]) =>
      impactOf(dir, within(name, edits)).affected.map(({ file, name }) => `${file} ${name}`),
    );

    for (const [name, { edits }] of cases) edit(dir, within(name, edits));
    spectra(dir, 'run', '--', ...command);
    const after = passing();
    const broken = cases.map(([name]) =>
      before.filter((each) => each.startsWith(`${name}/`) && !after.includes(each)),
    );
    expect.soft(cases.filter((_, index) => broken[index].length === 0).map(([name]) => name)).toEqual([]);
    expect(broken.flatMap((tests, index) => tests.filter((each) => !selected[index].includes(each)))).toEqual(
      [],
    );
  },
  300_000,
);
