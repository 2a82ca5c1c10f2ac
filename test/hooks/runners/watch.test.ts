import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test, vi } from 'vitest';
import { CLI, writeFiles } from '../../support';
import { DIALECTS, library, manifest, testFile } from './dialects';
import { brief, recorded } from './recording';
import { runnerProject, userEnvironment } from './support';

/** What each runner prints when a round is over. */
const ROUND_END =
  /# duration_ms|duration_ms|\d+ passing|Ran all test suites|Waiting for file changes|Watching for file changes/;

test.for(DIALECTS)('$runner in watch mode keeps the latest result of each test', async (dialect) => {
  const dir = runnerProject({
    'package.json': manifest(dialect),
    'src/lib.js': library(dialect, ['old', 'mended', 'gone']),
    'test/a.test.js': testFile(
      dialect,
      `it('kept', () => { lib.old(); throw new Error('no'); }); it('gone', () => { lib.gone(); });`,
    ),
  });
  const child = spawn(process.execPath, [CLI, 'run', '--', ...dialect.watch], {
    cwd: dir,
    env: userEnvironment(dir),
    detached: true,
  });
  const closed = once(child, 'close');
  onTestFinished(() => void (child.exitCode ?? child.signalCode ?? process.kill(-child.pid, 'SIGKILL')));
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
  const until = (check, interval = 50) => vi.waitFor(check, { timeout: 60_000, interval });

  await until(() => expect(output).toMatch(ROUND_END));
  // No runner says when its watcher is ready, so the edit is made until it is noticed.
  await until(() => {
    if (output.includes('second round')) return;
    writeFiles(dir, {
      'src/lib.js': `// Edited.\n${library(dialect, ['old', 'mended', 'gone'])}`,
      'test/a.test.js': testFile(
        dialect,
        `it('kept', () => { lib.mended(); console.log('second' + ' round'); });`,
      ),
    });
    throw new Error(output);
  }, 4000);
  await until(() => expect(output.slice(output.lastIndexOf('second round'))).toMatch(ROUND_END));
  process.kill(-child.pid, 'SIGINT');
  await closed;

  const { inputs, profile } = recorded(dir);
  expect(inputs.map(brief)).toEqual([['kept', 'passed', 'mended']]);
  expect(profile.files.map(({ source }) => source.split('\n')[0])).toEqual(['// Edited.']);
});
