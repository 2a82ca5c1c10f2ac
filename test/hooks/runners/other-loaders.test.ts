import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { record } from './recording';
import { runnerProject, userEnvironment } from './support';

const FILES = {
  'sign.ts': `export function sign(n: number): string { return n < 0 ? '-' : '+'; }`,
  'main.ts': `import { sign } from './sign';\nconsole.log(sign(1), sign(-1));`,
};

test.for([
  ['current', ['jiti', 'main.ts']],
  ['current', ['node', '--import', 'jiti/register', 'main.ts']],
  ['previous', ['jiti', 'main.ts']],
])('jiti (%s) gives probes to %j, whatever its cache holds', ([versions, [program, ...args]]) => {
  const dir = runnerProject(FILES, versions);
  const plain = () => spawnSync(program, args, { cwd: dir, env: userEnvironment(dir), encoding: 'utf8' });
  expect(plain().stdout).toBe('+ -\n');
  const { status, output, inputs } = record(dir, [program, ...args]);
  expect([status, inputs[0].calls]).toEqual([0, { sign: 2 }]);
  expect(output).toContain('+ -\n');
  expect(plain().stdout).toBe('+ -\n');
});

test('a run says that what `esm` loads has no probes', () => {
  const dir = runnerProject({ 'main.js': '' }, 'previous');
  const { status, output } = record(dir, ['node', '-r', 'esm', 'main.js']);
  // It works only up to Node 20.
  expect(status).toBe(spawnSync('node', ['-r', 'esm', 'main.js'], { cwd: dir }).status);
  expect(output).toContain('Files that the package esm loads run without probes');
});
