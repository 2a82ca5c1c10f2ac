// Small programs, racy and correct. In a racy one, comments mark the lines of its one hazard.
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { cli, project } from '../../support';

function run(kind, file) {
  const source = readFileSync(join(import.meta.dirname, 'fixtures', kind, file), 'utf8');
  const dir = project({ [file]: source });
  const { status, stdout, stderr } = cli(dir, ['shared', '--json', file]);
  expect(status, stderr).toBe(0);
  if (!file.endsWith('.ts')) {
    expect(stderr).toBe(spawnSync(process.execPath, [file], { cwd: dir, encoding: 'utf8' }).stdout);
  }
  const marked = (mark) => ({ file, line: source.split('\n').findIndex((line) => mark.test(line)) + 1 });
  return { ...JSON.parse(stdout), expected: { read: marked(/\/\/ read/), write: marked(/\/\/ .*write/) } };
}

const programs = (kind) => readdirSync(join(import.meta.dirname, 'fixtures', kind));

describe('a race is found, at its lines', () => {
  test.each(programs('racy'))('%s', (file) => {
    const { hazards, variables, notes, expected } = run('racy', file);
    expect(notes).toEqual([]);
    expect(hazards.map(({ read, write }) => ({ read, write }))).toEqual([expected]);
    expect(variables.map(({ name }) => name)).toContain(hazards[0].variable);
  });
});

describe('correct sharing raises nothing', () => {
  test.each(programs('correct'))('%s', (file) => {
    const { hazards, variables, notes } = run('correct', file);
    expect(notes).toEqual([]);
    expect(hazards).toEqual([]);
    expect(variables).not.toEqual([]);
  });
});
