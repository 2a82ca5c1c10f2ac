/** The part of the Vitest adapter that runs beside Vite: it adds the probes, and names our runner. */
import { isAbsolute, normalize, resolve } from 'node:path';
import { bundlePath } from '../../common/files';
import { adapterExpression } from './adapter-expression';
import { SOURCE_FILE } from '../file-filter';
import { currentRecorder } from '../recorder-handle';
import { noteTurnedOff } from './other-coverage-adapter.entry';
import { probedSource } from './probed-source';
import { currentProber } from './prober';
import { TestLog } from './test-log';

const NAME = 'path-spectra';
const RUNNER_ID = '/@path-spectra/vitest-runner/';
const NODE_POOLS = ['forks', 'threads', 'vmForks', 'vmThreads'];
/** Such an import gives the file's text or address, and does not run it. */
const AS_DATA = /[?&](?:raw|url|inline|worker|sharedworker)\b/;
const WITHOUT_CONFIGURE_HOOK = /^(?:[0-2]|3\.0)\./;
const WITHOUT_RUNNER_EXPORT = /^(?:[0-3]|4\.0)\./;

export const ADAPTER_EXPRESSION = adapterExpression('vitest');

interface Specification {
  moduleId: string;
}

type Sequencer = new (...args: unknown[]) => { sort(files: Specification[]): Promise<Specification[]> };
type DefineCacheKey = (key: (module: { id: string; sourceCode: string }) => string | undefined) => void;

interface Config {
  mode?: string;
  pool?: string;
  runner?: string;
  browser?: { enabled?: boolean };
  experimental?: { viteModuleRunner?: boolean };
}

interface Context {
  vitest: { version: string; config: { sequence: { sequencer: Sequencer }; coverage: { enabled: boolean } } };
  project: { config: Config };
  defineCacheKeyGenerator?: DefineCacheKey;
  experimental_defineCacheKeyGenerator?: DefineCacheKey;
}

export interface Plugin {
  name: string;
  [hook: string]: unknown;
}

/** Vitest tells a plugin its `version` from 3.1 on. */
export function pathSpectra(version = ''): Plugin {
  const prober = currentProber();
  if (!prober) return { name: NAME };
  let active = false;
  const probed = (id: string, source: string): string => {
    if (!active || id.startsWith('\0')) return source;
    const file = normalize(id.split('?')[0]);
    if (SOURCE_FILE.test(file) && !AS_DATA.test(id)) return probedSource(file, source);
    // Vite reads it here, and not in the worker whose reads are watched.
    if (isAbsolute(file)) currentRecorder()?.noteRead(file);
    return source;
  };
  const ownModule = (id: string): string | undefined =>
    id.includes(RUNNER_ID) ? runnerModule(id, version) : undefined;

  const configure = (config: Config): void => {
    if (config.browser?.enabled || !NODE_POOLS.includes(config.pool ?? 'forks')) {
      return prober.note('Vitest ran some tests outside Node, and those were not recorded.');
    }
    if (config.experimental?.viteModuleRunner === false) {
      config.runner ??= bundlePath('vitest-native-runner.mjs');
      return;
    }
    active = true;
    if (config.mode === 'benchmark' || config.runner?.includes(RUNNER_ID)) return;
    config.runner = `${RUNNER_ID}_${Buffer.from(config.runner ?? '').toString('hex')}.js`;
  };

  return {
    // Vitest's cache keys hold the plugins' names, so this must differ from the idle plugin's.
    name: `${NAME}:recording`,
    enforce: 'pre',
    config(vite: { root?: string; test?: Config }): void {
      if (!WITHOUT_CONFIGURE_HOOK.test(version)) return;
      const config = (vite.test ??= {});
      if (config.runner?.startsWith('.')) config.runner = resolve(vite.root ?? '', config.runner);
      configure(config);
    },
    configureVitest(context: Context): void {
      version = context.vitest.version;
      configure(context.project.config);
      const { coverage } = context.vitest.config;
      if (active && coverage.enabled && TestLog.current()) {
        coverage.enabled = false;
        noteTurnedOff('Vitest');
      }
      const defineKey = context.defineCacheKeyGenerator ?? context.experimental_defineCacheKeyGenerator;
      defineKey?.(({ id, sourceCode }) => ownModule(id) ?? probed(id, sourceCode));
      chooseFiles(context.vitest.config.sequence);
    },
    resolveId: (id: string) => (id.includes(RUNNER_ID) ? id : undefined),
    load: ownModule,
    transform: {
      order: 'pre',
      handler(source: string, id: string) {
        const code = probed(id, source);
        // Probes add no lines, so the present map stays good.
        return code === source ? undefined : { code, map: null };
      },
    },
  };
}

/** A module whose default export extends the project's own runner, which `id` spells out, or else Vitest's. */
function runnerModule(id: string, version: string): string {
  const theirs = Buffer.from(id.slice(id.lastIndexOf('_') + 1, -'.js'.length), 'hex').toString();
  const standard = WITHOUT_RUNNER_EXPORT.test(version)
    ? "{ VitestTestRunner as Base } from 'vitest/runners'"
    : "{ TestRunner as Base } from 'vitest'";
  return `import ${theirs ? `Base from ${JSON.stringify(theirs)}` : standard};
export default ${ADAPTER_EXPRESSION}.recordingRunner(Base, globalThis);
`;
}

function chooseFiles(sequence: { sequencer: Sequencer }): void {
  const log = TestLog.current();
  if (!log?.selection) return;
  sequence.sequencer = class extends sequence.sequencer {
    override async sort(files: Specification[]): Promise<Specification[]> {
      return log.chooseFiles(await super.sort(files), ({ moduleId }) => normalize(moduleId));
    }
  };
}
