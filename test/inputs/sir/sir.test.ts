import { execFile, execFileSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { strToU8, zipSync } from 'fflate';
import { create } from 'tar';
import { expect, onTestFinished, test } from 'vitest';
import { CLI, cli, cliJson, project, ROOT, writeFiles } from '../../support';

const exposing = ({ versions }) => Object.fromEntries(versions.map(({ name, exposing }) => [name, exposing]));

function snapshot(dir) {
  const files = readdirSync(dir, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return files.map(({ parentPath, name }) => [
    join(parentPath, name),
    readFileSync(join(parentPath, name), 'utf8'),
  ]);
}

/** An object named `o`, with one program for each version. */
function object(programs, plan, files = {}) {
  const versions = programs.flatMap((code, index) =>
    code === undefined ? [] : [[`o/versions.alt/v${index}/main.cjs`, code]],
  );
  return project({ ...Object.fromEntries(versions), 'o/testplans.alt/v0/universe': plan, ...files });
}

test('the example: exposing tests, suspects, a profile for each version, and nothing touched', () => {
  const dir = project();
  cpSync(join(ROOT, 'examples/sir-postage'), join(dir, 'postage'), { recursive: true });
  const before = snapshot(join(dir, 'postage'));
  const result = cliJson(dir, ['sir', 'postage', '--command', 'node main.cjs']);
  expect(exposing(result)).toEqual({ v1: [4, 5], v2: [7, 8], v3: [3, 10] });
  [9, 15, 20].forEach((line, index) => {
    const { suspects, disagreements } = result.versions[index];
    expect(suspects.slice(0, 10)).toContainEqual(
      expect.objectContaining({ file: `postage/versions.alt/v${index + 1}/main.cjs`, line }),
    );
    expect(disagreements).toEqual([]);
  });
  expect(result.storedMatrix).toBe('info/v0/fault-matrix.universe');
  expect(snapshot(join(dir, 'postage'))).toEqual(before);
  expect(cliJson(dir, ['compare']).suspects).toEqual(result.versions[0].suspects);
  const { inputs } = cliJson(dir, ['inputs', '--profile', 'postage-v2']);
  expect(inputs.filter(({ outcome }) => outcome === 'failed').map(({ name }) => name)).toEqual([
    '7: -I[poster]',
    '8: -P[--express] -I[poster]',
  ]);
});

test('stdout, status, kept files and hangs expose a fault; stderr and the scratch path do not', () => {
  const program = (fault) => `const fs = require('fs');
const word = process.argv[2];
console.log(__filename, process.env.TOKEN, fs.readFileSync('../inputs/data', 'utf8'));
fs.writeFileSync('data', 'spoiled');
fs.writeFileSync('made', ${fault} && word === 'file' ? 'b' : 'a');
if (${fault} && word === 'stderr') console.error('noise');
if (${fault} && word === 'stdout') console.log();
if (${fault} && word === 'status') process.exitCode = 3;
`;
  const plan =
    '\uFEFFsetenv TOKEN canary-value\r\n-P[stderr]\r\n\r\n-P[stdout]\r\n-P[status]\r\n-P[file] -F[made|kept]\r\n';
  const dir = object([program(false), program(true)], plan, { 'o/inputs/data': 'clean' });
  expect(exposing(cliJson(dir, ['sir', 'o']))).toEqual({ v1: [1, 2, 3] });
  expect(readFileSync(join(dir, 'o/inputs/data'), 'utf8')).toBe('clean');
  expect(JSON.stringify(snapshot(join(dir, '.path-spectra')))).not.toContain('canary-value');

  const hanging = object([undefined, 'for (;;);', 'setInterval(() => {}, 10);'], 'x', { 'o/outputs/t1': '' });
  expect(cliJson(hanging, ['sir', 'o', '--timeout', '300']).versions).toMatchObject([
    { exposing: [0], suspects: [{ line: 1 }] },
    { exposing: [0], suspects: [{ line: 1 }] },
  ]);
});

test('it writes on request, reports disagreements, and can do without the base version', () => {
  const dir = object(['console.log(1);', 'console.log(process.argv[2]);'], '1\n2\n');
  const { written } = cliJson(dir, ['sir', 'o', '--write-matrix', '--write-outputs', '--write-traces']);
  expect(written).toHaveLength(5);
  const read = (name) => readFileSync(join(dir, 'o', name), 'utf8');
  const matrix =
    '       1 listversions\n       2 listtests\n1\n2\nunitest0:\nv1:\n       0\nunitest1:\nv1:\n       1\n';
  expect(read('info/v0/fault-matrix.universe')).toBe(matrix);
  expect(read('outputs.alt/v1/t2')).toBe('2\n');
  expect(read('traces/v1/0.tr')).toMatch(/^o\/versions.alt\/v1\/main.cjs\t\(module\)\t\d+\t1\t1\n$/);

  rmSync(join(dir, 'o/versions.alt/v0'), { recursive: true });
  writeFiles(dir, { 'o/info/v0/fault-matrix.universe': matrix.replace(' 0\n', ' 1\n') });
  const { status, stdout } = cli(dir, ['sir', 'o']);
  expect(status).toBe(0);
  expect(stdout).toMatch(
    /compared with o\/outputs.alt\/v0[^]*v1: exposed by test 1\n[^]*it says 1 for test 0[^]*disagrees in 1 cell/,
  );
});

test('the older layout is read, with versions in the order of their numbers', () => {
  const dir = project({
    'o/source.alt/source.orig/app.cjs': 'console.log(1);',
    'o/versions.alt/versions.orig/v10/app.cjs': 'console.log(2);',
    'o/versions.alt/versions.orig/v2/app.cjs': 'console.log(1);',
    'o/testplans.alt/universe': 'x\n',
    'o/info/fault-matrix': '2 listversions\n1 listtests\nx\nunitest0:\nv10:\n0\nv2:\n0\n',
  });
  expect(cliJson(dir, ['sir', 'o', '--command', 'node app.cjs']).versions).toMatchObject([
    { name: 'v2', exposing: [], suspects: [], disagreements: [] },
    { name: 'v10', exposing: [0], disagreements: [0] },
  ]);
  expect(cli(dir, ['sir', 'o'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('check --command'),
  });
});

test("matrices of one version's switchable faults are read, each as the tests that expose any of them", () => {
  const matrix = (...rows) =>
    `2 listversions\n${rows.length} listtests\n${['a', 'b', 'c'].slice(0, rows.length).join('\n')}\n` +
    rows.map(([first, second], test) => `unitest${test}:\nv1:\n\t${first}\nv2:\n\t${second}\n`).join('');
  const faulty = "console.log(process.argv[2] === 'c');";
  const dir = object(['console.log(true);', faulty, faulty, faulty], 'a\nb\nc', {
    'o/info/v1/fault-matrix.universe': matrix('10', '01', '00'),
    'o/info/v2/fault-matrix.universe': matrix('11', '00', '01'),
    'o/info/v3/fault-matrix.universe': matrix('00'),
  });
  expect(cliJson(dir, ['sir', 'o'])).toMatchObject({
    storedMatrix: 'info/v*/fault-matrix.universe',
    versions: [[], [1, 2], []].map((disagreements) => ({ exposing: [0, 1], disagreements })),
    notes: [expect.stringContaining('has no cells for v3')],
  });
  writeFiles(dir, { 'o/info/v2/fault-matrix.universe': '2 listversions\nmany listtests\n' });
  expect(cli(dir, ['sir', 'o'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('info/v2/fault-matrix.universe:2:'),
  });
});

test('scripts and drivers run in their order, and only with consent', () => {
  const dir = object(
    ["console.log(require('fs').readFileSync(0, 'utf8'), process.env.SEEN);"],
    '-P[]\n-X[log X] -x[paste n=x] -s[paste n=s] -S[log S] -I[log]\n-D[driver.cjs] -I[log]',
    {
      'o/testplans.alt/testscripts/log': 'printf $1 >> log',
      'o/testplans.alt/testscripts/paste': 'printf $n >> log; SEEN=$n',
      'o/testplans.alt/testscripts/driver.cjs': "require('../source/main.cjs');",
    },
  );
  expect(cli(dir, ['sir', 'o'])).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/universe:2: .*--scripts/),
  });
  cliJson(dir, ['sir', 'o', '--scripts', '--write-outputs']);
  expect(['t2', 't3'].map((name) => readFileSync(join(dir, 'o/outputs.alt/v0', name), 'utf8'))).toEqual([
    'Ss s\n',
    'SsxX undefined\n',
  ]);
});

test('a missing input or a malformed matrix is refused before anything runs', () => {
  const dir = object(['1;', '2;'], 'a\nb < gone\n');
  expect(cli(dir, ['sir', 'o'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('universe:2: there is no file "gone"'),
  });
  writeFiles(dir, {
    'o/inputs/gone': '',
    'o/info/v0/fault-matrix.universe': '1 listversions\nmany listtests\n',
  });
  expect(cli(dir, ['sir', 'o'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('fault-matrix.universe:2:'),
  });
  expect(existsSync(join(dir, '.path-spectra'))).toBe(false);
});

/** Serves the files of a folder on the loopback address. */
async function serve(dir) {
  const requests: string[] = [];
  const server = createServer(({ url }, response) => {
    requests.push(url!);
    if (existsSync(dir + url)) response.end(readFileSync(dir + url));
    else response.writeHead(404).end();
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close());
  return { url: `http://127.0.0.1:${(server.address() as any).port}`, requests };
}

/** Not `cli`, which would block the server in this process. */
const download = (cwd) =>
  promisify(execFile)(process.execPath, [CLI, 'sir', 'o', '--download', '--json'], { cwd });

test('versions are downloaded only on request, from the first address that works', async () => {
  const served = project({
    'tree/main.cjs': 'console.log(1);',
    'v2.zip': Buffer.from(zipSync({ 'main.cjs': strToU8('console.log(2);') })),
  });
  create({ cwd: served, file: join(served, 'v1.tgz'), gzip: true, sync: true }, ['tree']);
  const repository = project({ 'main.cjs': 'console.log(3);' });
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args], {
      cwd: repository,
      encoding: 'utf8',
    });
  git('init', '-q');
  git('add', '.');
  git('commit', '-qm', 'Faulty');
  const commit = git('rev-parse', 'HEAD');
  writeFiles(repository, { 'main.cjs': 'console.log(1);' });
  git('commit', '-qam', 'Fixed');

  const { url, requests } = await serve(served);
  const dir = object(['console.log(1);'], 'x', {
    'o/versions.alt/v1/link': `${url}/gone.tgz\r\n${url}/v1.tgz\r\n`,
    'o/versions.alt/v2/link': `${url}/v2.zip`,
    'o/versions.alt/v3/giturl': `${repository}/gone\n${repository}\n`,
    'o/versions.alt/v3/gitcommit': commit,
  });
  expect(cli(dir, ['sir', 'o'])).toMatchObject({ status: 2, stderr: expect.stringContaining('--download') });
  const before = snapshot(join(dir, 'o'));
  expect(exposing(JSON.parse((await download(dir)).stdout))).toEqual({ v1: [], v2: [0], v3: [0] });
  expect(exposing(cliJson(dir, ['sir', 'o']))).toEqual({ v1: [], v2: [0], v3: [0] });
  expect(requests).toEqual(['/gone.tgz', '/v1.tgz', '/v2.zip']);
  expect(snapshot(join(dir, 'o'))).toEqual(before);
});

test("an archive can't write outside its folder", async () => {
  const served = project({
    escaped: '',
    'tree/main.cjs': '',
    'up.zip': Buffer.from(zipSync({ '../../escaped': strToU8('') })),
  });
  symlinkSync('../..', join(served, 'tree/out'));
  const tar = (file, entries) =>
    create({ cwd: join(served, 'tree'), file: join(served, file), preservePaths: true, sync: true }, entries);
  tar('up.tar', ['main.cjs', '../escaped']);
  tar('absolute.tar', [join(served, 'escaped')]);
  tar('link.tar', ['out']);
  const { url } = await serve(served);
  const names = ['up.zip', 'up.tar', 'absolute.tar', 'link.tar'];
  const dir = object(['1;'], 'x', {
    'o/versions.alt/v1/link': names.map((name) => `${url}/${name}`).join('\n'),
  });
  const { code, stderr } = await download(dir).catch((error) => error);
  expect([code, stderr.match(/outside the version's folder/g).length]).toEqual([2, names.length]);
  expect(readdirSync(join(dir, '.path-spectra/sir'))).toEqual([]);
});
