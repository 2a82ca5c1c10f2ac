/** The npm package, as someone outside the checkout gets it. */
import { execSync, spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, readdirSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { ROOT, writeFiles } from './support';

const NOT_SOURCE = /^(node_modules|dist|test|\.git|\.cache)$|\.vsix$|\.path-spectra$/;
let user;
const shell = (line, cwd = user) => execSync(line, { cwd, encoding: 'utf8', stdio: 'pipe' });

beforeAll(() => {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'spectra install ')));
  // Packing builds, so it is done in a copy: other tests are using this checkout's dist.
  const copy = join(dir, 'checkout');
  cpSync(ROOT, copy, { recursive: true, filter: (file) => !NOT_SOURCE.test(relative(ROOT, file)) });
  symlinkSync(join(ROOT, 'node_modules'), join(copy, 'node_modules'), 'junction');
  user = join(dir, 'user');
  writeFiles(user, { 'package.json': { private: true } });
  shell('npm pack --pack-destination ../user', copy);
  const tarball = readdirSync(user).find((name) => name.endsWith('.tgz'));
  shell(`npm install ./${tarball} --prefer-offline --no-audit --no-fund`);
  cpSync(join(user, 'node_modules/path-spectra/examples/year-2000'), user, { recursive: true });
  return () => rmSync(dir, { recursive: true, force: true });
});

test('the main job runs from the tarball', () => {
  shell('npx --no path-spectra profile year-2000.inputs.json');
  const { divergences } = JSON.parse(shell('npx --no -- path-spectra compare --json'));
  expect(divergences).toMatchObject([{ file: 'customer.js', line: 10, function: 'describe' }]);
  shell('npx --no -- path-spectra report --out report.html');
  expect(readdirSync(user)).toContain('report.html');
});

test('the library runs, and its types resolve, from ES modules and from CommonJS', () => {
  const program = `import { compare, type InputsFile, profile } from 'path-spectra';
    declare const console: { log(value: unknown): void };
    // @ts-expect-error This type comes from a bundled package.
    const timeout: InputsFile['timeout'] = 'soon';
    void profile({ file: 'year-2000.inputs.json' }).then(() => {
      const line: number = compare().divergences[0].line;
      // @ts-expect-error Were the types missing, this would pass.
      const wrong: string = line;
      console.log(wrong);
    });`;
  writeFiles(user, {
    'module.mts': program,
    'script.cts': program,
    'tsconfig.json': {
      compilerOptions: { module: 'nodenext', strict: true, types: [], lib: ['es2022'] },
      files: ['module.mts', 'script.cts'],
    },
  });
  const tsc = spawnSync(process.execPath, [join(ROOT, 'node_modules/typescript/bin/tsc')], {
    cwd: user,
    encoding: 'utf8',
  });
  expect(tsc.stdout).toBe('');
  expect(['module.mjs', 'script.cjs'].map((file) => shell(`node ${file}`).trim())).toEqual(['10', '10']);
});
