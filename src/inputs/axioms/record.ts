import { existsSync, realpathSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { displayPath } from '../../common/files';
import { UsageError } from '../../common/usage-error';
import { Session } from '../../hooks/session';
import {
  assignmentWords,
  type AxiomDetails,
  type AxiomOutcome,
  failureWords,
} from '../../profile/axiom-details';
import type { Profile } from '../../profile/profile';
import { Store, type StoreOptions } from '../../profile/store';
import { LOADING } from '../file/record';
import { compileCacheOf } from '../load/compile-cache';
import { MAX_STOPPED_TESTS, ownerOf } from './protocol';
import { readSpecification } from './read';
import { runTests, type TestRun } from './run-tests';
import { assignmentOf, type Specification } from './specification';

const DEFAULT_MAX_TESTS = 10_000_000;
export const DEFAULT_TIMEOUT = 2000;
/** Up to this many tests, each is an input of its own. */
const UNFOLDED_TESTS = 10_000;
const EXAMPLES = 10;
const MODULE_EXTENSIONS = ['.ts', '.mts', '.cts', '.tsx', '.js', '.mjs', '.cjs', '.jsx'];

export interface AxiomOptions extends StoreOptions, Pick<TestRun, 'showOutput' | 'signal' | 'onProgress'> {
  /** `X.axioms`. The signatures, aliases and vectors lie beside it. */
  file: string;
  /** Default: `X.ts`, `X.js` or the like, beside the axioms. */
  module?: string;
  /** Default: the module, and the project's files that it loads. */
  include?: string[];
  exclude?: string[];
  /** For each test, in milliseconds. */
  timeout?: number;
  /** More tests than this are refused. */
  maxTests?: number;
}

/** Runs the tests and returns their profile, which it doesn't store. */
export async function recordAxioms(options: AxiomOptions): Promise<Profile> {
  const { timeout = DEFAULT_TIMEOUT, maxTests = DEFAULT_MAX_TESTS, include, exclude } = options;
  const store = new Store(options);
  const { files, specification } = readSpecification(store.cwd, options.file);
  const total = countTests(specification, maxTests, files.axioms);
  const module = findModule(store.cwd, options.module, files.axioms);
  const cwd = realpathSync(store.cwd);
  const session = new Session({ store, include: include?.length ? include : ['.', module], exclude });
  try {
    const foldAbove = total <= UNFOLDED_TESTS ? total : UNFOLDED_TESTS / specification.axioms.length;
    const job = { specification, module, cacheDir: compileCacheOf(store), timeout, foldAbove };
    const results = await runTests({ ...options, cwd, session, files }, job);
    // Other files of the project are no part of the type, so without an include only those that loaded count.
    const { builder } = session;
    const { counts } = include?.length ? session.collect() : session.drain();

    const axioms = specification.axioms.map((axiom, index): AxiomOutcome => {
      const { name, line, tests } = axiom;
      const outcome: AxiomOutcome = {
        name,
        line,
        tests,
        failures: 0,
        untried: tests,
        sets: [`${name}:passed`, `${name}:failed`],
        examples: [],
      };
      for (const { first, tests: size, verdict } of results[index].values()) {
        const vectors = assignmentOf(axiom, first);
        const assignment = Object.fromEntries(
          axiom.variables.map((variable, at) => [variable.name, specification.vectors[vectors[at]].name]),
        );
        outcome.untried -= size;
        if (verdict) outcome.failures += size;
        if (verdict && outcome.examples.length < EXAMPLES) outcome.examples.push({ assignment, ...verdict });
        const title = vectors.length > 0 ? `${name} (${assignmentWords(assignment)})` : name;
        builder.addInput(
          {
            name: size > 1 ? `${title} and ${size - 1} alike` : title,
            kind: 'input',
            file: files.axioms,
            line,
            sets: [...(/^(passed|failed)$/.test(name) ? [] : [name]), outcome.sets[verdict ? 1 : 0]],
            ...(verdict ? { outcome: 'failed', failure: failureWords(verdict) } : { outcome: 'passed' }),
            ...(size > 1 && { details: { tests: size } }),
          },
          counts.get(ownerOf(index, first)),
        );
      }
      if (outcome.untried > 0) {
        builder.notes.add(
          `${outcome.untried} tests of ${name} were left out, after ${MAX_STOPPED_TESTS} or more in this run had hung or crashed.`,
        );
      }
      return outcome;
    });
    if (counts.has('')) builder.addInput(LOADING, counts.get(''));

    const details: AxiomDetails = { file: files.axioms, module: displayPath(cwd, module), axioms };
    const profile = builder.build({
      name: options.profile ?? basename(files.axioms, '.axioms'),
      origin: { kind: 'other', description: `the axioms of ${files.axioms}` },
      // The axioms' own sets are not listed, so that the default comparison is of `passed` with `failed`.
      sets: [],
      details: { axioms: details },
    });
    return session.mapBack(profile);
  } finally {
    session.dispose();
  }
}

function countTests({ axioms }: Specification, limit: number, file: string): number {
  const total = axioms.reduce((sum, { tests }) => sum + tests, 0);
  if (total <= Math.min(limit, Number.MAX_SAFE_INTEGER)) return total;
  const { name, line, tests } = axioms.reduce((most, axiom) => (axiom.tests > most.tests ? axiom : most));
  throw new UsageError(
    `there are ${total} tests, more than the limit of ${limit}; "${name}" alone has ${tests}. Use fewer vectors or variables, or raise --max-tests.`,
    { file, line },
  );
}

function findModule(cwd: string, given: string | undefined, axiomFile: string): string {
  const stem = resolve(cwd, given ?? axiomFile.slice(0, -'.axioms'.length));
  const found = [...(given ? [''] : []), ...MODULE_EXTENSIONS]
    .map((extension) => stem + extension)
    .find(existsSync);
  if (found) return realpathSync(found);
  if (given) throw new UsageError("the module can't be read: there is no such file.", { file: given });
  throw new UsageError('no module of the same name lies beside it. Name one with --module.', {
    file: axiomFile,
  });
}
