import { existsSync, readdirSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { displayPath, isFile, isFolder } from '../../common/files';
import { readTextFile } from '../../common/text-file';
import { UsageError } from '../../common/usage-error';
import { type FaultMatrix, parseMatrix } from './matrix';
import { parsePlan, type Plan } from './plan';

export interface Version {
  name: string;
  dir: string;
}

type StoredMatrix = FaultMatrix & { path: string };

const BASE = 'v0';
const MAX_LINES = 200_000;
/** Each cell takes two. */
const MAX_MATRIX_LINES = 10_000_000;

/** Knows where the parts of a SIR object lie, in the present layout and the older one. Reads, never writes. */
export class SirObject {
  readonly dir: string;
  /** By number; the base version first, if there is one. */
  readonly versions: Version[];

  constructor(
    dir: string,
    private readonly cwd: string,
  ) {
    this.dir = resolve(cwd, dir);
    if (!isFolder(this.dir)) throw new UsageError('there is no such folder.', { file: dir });
    const homes = ['versions.alt', 'versions.alt/versions.orig', 'versions', 'versions/versions.orig'];
    this.versions = homes.map((home) => versionsIn(this.path(home))).find(({ length }) => length > 0) ?? [];
    if (this.versions.length === 0) {
      throw new UsageError(
        'this is no SIR object: it has no folder such as versions.alt/v1 or versions/v1.',
        { file: dir },
      );
    }
    const original = this.firstFolder('source.alt/source.orig');
    if (original && !this.base) this.versions.unshift({ name: BASE, dir: original });
  }

  get base(): Version | undefined {
    return this.versions.find(({ name }) => name === BASE);
  }

  path(...parts: string[]): string {
    return join(this.dir, ...parts);
  }

  /** As messages and profiles spell a path. */
  shown(path: string): string {
    return displayPath(this.cwd, path) || '.';
  }

  readLines(path: string, limit = MAX_LINES): string[] {
    const file = this.shown(path);
    const lines = readTextFile(path, 'the file', { file })
      .replace(/\r?\n$/, '')
      .split(/\r\n?|\n/, limit + 1);
    if (lines.length <= limit) return lines;
    throw new UsageError(`this file may have at most ${limit.toLocaleString('en')} lines.`, {
      file,
      line: limit + 1,
    });
  }

  firstFolder(...candidates: string[]): string | undefined {
    return candidates.map((candidate) => this.path(candidate)).find(isFolder);
  }

  /** The plans that `names` give, by path or by name; without names, the object's one obvious plan. */
  planFiles(names: string[] = []): string[] {
    const folders = ['testplans.alt', 'testplans']
      .flatMap((home) => {
        const [first, ...later] = versionsIn(this.path(home)).map(({ dir }) => dir);
        const isBase = first && basename(first) === BASE;
        return isBase ? [first, this.path(home), ...later] : [this.path(home), first, ...later];
      })
      .filter((folder) => folder && isFolder(folder));
    if (names.length === 0) return [this.defaultPlan(folders)];
    return names.map((name) => {
      const file = [...folders, this.dir, this.cwd].map((folder) => resolve(folder, name)).find(isFile);
      if (file) return file;
      throw new UsageError(`it has no test plan named "${name}".`, { file: this.shown(this.dir) });
    });
  }

  readPlan(files: string[]): Plan {
    const whole: Plan = { tests: [], notes: [] };
    for (const file of files) {
      const { tests, notes } = parsePlan(this.readLines(file), this.shown(file), whole.tests.length);
      whole.tests = whole.tests.concat(tests);
      whole.notes.push(...notes);
    }
    return whole;
  }

  /** Where the matrix of these plans belongs. */
  matrixFile(plans: string[]): string {
    return this.path('info', BASE, ['fault-matrix', ...plans.map((plan) => basename(plan))].join('.'));
  }

  storedMatrix(plans: string[], testCount: number): StoredMatrix | undefined {
    const own = this.matrixFile(plans);
    const older = basename(own) === 'fault-matrix.universe' ? [this.path('info/fault-matrix')] : [];
    const path = [own, this.path('info', basename(own)), ...older].find(existsSync);
    return path ? this.readMatrix(path) : this.matrixOfFaults(plans, testCount);
  }

  private readMatrix(path: string): StoredMatrix {
    return { path, ...parseMatrix(this.readLines(path, MAX_MATRIX_LINES), this.shown(path)) };
  }

  /** A version's own matrix has a column for each of its faults. A test that exposes any of them exposes the version. */
  private matrixOfFaults(plans: string[], testCount: number): StoredMatrix | undefined {
    const file = basename(this.matrixFile(plans));
    const all = this.versions.flatMap(({ name }) => {
      const path = this.path('info', name, file);
      return existsSync(path) ? { name, ...this.readMatrix(path) } : [];
    });
    if (all.length === 0) return undefined;
    // Versions may have plans of their own under one name.
    const fitting = all.filter(({ tests }) => tests.length === testCount);
    const { path, tests } = fitting[0] ?? all[0];
    return {
      path: fitting.length > 1 ? this.path('info', 'v*', file) : path,
      tests,
      exposing: new Map(
        fitting.map(({ name, exposing }) => [
          name,
          [...new Set([...exposing.values()].flat())].sort((a, b) => a - b),
        ]),
      ),
    };
  }

  private defaultPlan(folders: string[]): string {
    for (const folder of folders) {
      const files = readdirSync(folder).filter(
        (name) => !/^(\.|readme)/i.test(name) && isFile(join(folder, name)),
      );
      const universes = files.filter((name) => name.includes('universe'));
      const choices = files.includes('universe') ? ['universe'] : universes.length > 0 ? universes : files;
      if (choices.length === 1) return join(folder, choices[0]);
      if (choices.length > 1) {
        const reason = `there are several test plans: ${choices.slice(0, 10).join(', ')}. Choose with --universe.`;
        throw new UsageError(reason, { file: this.shown(folder) });
      }
    }
    throw new UsageError('it has no test plan, such as testplans.alt/v0/universe.', {
      file: this.shown(this.dir),
    });
  }
}

function versionsIn(home: string): Version[] {
  return (isFolder(home) ? readdirSync(home) : [])
    .filter((name) => /^v\d+$/.test(name) && isFolder(join(home, name)))
    .sort((a, b) => Number(a.slice(1)) - Number(b.slice(1)))
    .map((name) => ({ name, dir: join(home, name) }));
}
