import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect } from 'vitest';
import { CLI, project } from '../support';

/** Holds a program's folder to its `expected.txt`, `expected.exit`, and `// runs N` and `// never` comments. */
export async function checkProgram(dir, { node = process.execPath, loader = ['--import', 'tsx'] } = {}) {
  const scratch = project();
  const main = readdirSync(dir).find((name) => name.startsWith('main.'));
  const options = ['--store', join(scratch, 'store'), '--reporter', 'json', '--out', scratch];
  const command = [node, ...(main.endsWith('ts') ? loader : []), main];
  const child = spawn(process.execPath, [CLI, 'run', ...options, '--', ...command], { cwd: dir });
  const [stdout, stderr, [code, signal]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'exit'),
  ]);

  expect(stdout, stderr).toBe(readFileSync(join(dir, 'expected.txt'), 'utf8'));
  const exitFile = join(dir, 'expected.exit');
  expect(code ?? 128 + constants.signals[signal], stderr).toBe(
    existsSync(exitFile) ? Number(readFileSync(exitFile, 'utf8')) : 0,
  );

  const coverage = JSON.parse(readFileSync(join(scratch, 'coverage-final.json'), 'utf8'));
  const expected = {};
  const counted = {};
  for (const name of readdirSync(dir).filter((name) => /\.[cm]?[jt]sx?$/.test(name))) {
    const { statementMap = {}, s } = coverage[join(dir, name)] ?? {};
    readFileSync(join(dir, name), 'utf8')
      .split('\n')
      .forEach((line, index) => {
        const note = /\/\/ (?:runs (\d+)|never)\s*$/.exec(line);
        if (!note) return;
        const [first] = Object.keys(statementMap)
          .filter((id) => statementMap[id].start.line === index + 1)
          .sort((a, b) => statementMap[a].start.column - statementMap[b].start.column);
        expected[`${name}:${index + 1}`] = Number(note[1] ?? 0);
        counted[`${name}:${index + 1}`] = s?.[first];
      });
  }
  expect(counted, stderr).toEqual(expected);
}
