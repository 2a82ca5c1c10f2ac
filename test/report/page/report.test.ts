import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Store } from '../../../src/profile/store';
import { reportData } from '../../../src/report/page/data';
import { isHostMessage, isPageMessage } from '../../../src/report/page/protocol';
import { cli, project } from '../../support';
import { profiled, profiledExample } from '../../webview/support';

test('writes one file, says that it embeds source, and holds no environment value or stdin', () => {
  const source =
    "const text = require('fs').readFileSync(0, 'utf8');\nif (text && process.env.TOKEN) throw new Error(text + process.env.TOKEN);";
  const secret = { name: 'signed in', args: [], env: { TOKEN: 'canary-env' }, stdin: 'canary-stdin' };
  const dir = profiled(
    { 'main.js': source },
    { command: ['node', 'main.js'], sets: { a: [[]], b: [secret] } },
  );
  const { status, stdout } = cli(dir, ['report', '--out', 'new folder/out.html'], {
    env: { ...process.env, OTHER: 'canary-own' },
  });
  expect([status, stdout]).toEqual([
    0,
    expect.stringMatching(/new folder\/out\.html\nIt embeds the source of 1 file/),
  ]);
  const html = readFileSync(join(dir, 'new folder/out.html'), 'utf8');
  expect([html.includes('process.env.TOKEN'), html.includes('canary')]).toEqual([true, false]);
});

test('leaves out the details that no view shows', () => {
  const profile = new Store({ cwd: profiledExample('three-ifs') }).read();
  const data = reportData({ ...profile, details: { surroundings: { '.env': 'canary' } } });
  expect(data.join()).not.toContain('canary');
});

test('refuses bad usage, and writes nothing', () => {
  const dir = profiledExample('year-2000');
  const refusal = (cwd, ...args) => {
    const { status, stderr } = cli(cwd, ['report', ...args]);
    expect(status).toBe(2);
    return stderr;
  };
  expect(refusal(project())).toContain('no profile here yet');
  expect(refusal(dir, '1900s')).toContain('name two sets');
  expect(refusal(dir, '1900s', '2100s')).toContain('no set is named "2100s"');
  expect(refusal(dir, '--out', 'customer.js/report.html')).toContain(
    "customer.js/report.html: the report can't be written",
  );
  expect(refusal(dir, '--out', 'customer.js')).toContain('customer.js: this file exists and is no HTML');
  expect(existsSync(join(dir, '.path-spectra/report.html'))).toBe(false);
});

test('messages are checked on arrival', () => {
  expect(isPageMessage({ type: 'openSource', file: 0, start: 1, end: 2 })).toBe(true);
  expect(isHostMessage({ type: 'show', data: new Uint8Array(1), lengths: [1] })).toBe(true);
  const bad = [
    null,
    'ready',
    { type: 'constructor' },
    { type: 'openSource', file: -1, start: 1, end: 2 },
    { type: 'show', data: '', lengths: [] },
  ];
  expect(bad.filter((message) => isPageMessage(message) || isHostMessage(message))).toEqual([]);
});
