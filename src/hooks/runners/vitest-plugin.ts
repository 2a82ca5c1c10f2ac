/** The part of the Vitest adapter that runs beside Vite: it adds the probes, and names our runner. */
import { normalize } from 'node:path';
import { bundlePath } from '../../common/files';
import { currentRecorder } from '../recorder-handle';
import { probedSource } from './probed-source';
import { TestLog } from './test-log';

const NAME = 'path-spectra';
const RUNNER_ID = '/@path-spectra/vitest-runner';
const NODE_POOLS = ['forks', 'threads', 'vmForks', 'vmThreads'];
/** Such an import gives the file's text or address, and does not run it. */
const AS_DATA = /[?&](?:raw|url|inline|worker|sharedworker)\b/;

interface Specification {
  moduleId: string;
}

type Sequencer = new (...args: unknown[]) => { sort(files: Specification[]): Promise<Specification[]> };
type DefineCacheKey = (key: (module: { id: string; sourceCode: string }) => string | undefined) => void;

interface Config {
  mode: string;
  pool: string;
  runner?: string;
  browser?: { enabled?: boolean };
  experimental?: { viteModuleRunner?: boolean };
  sequence: { sequencer: Sequencer };
}

interface Context {
  vitest: { version: string; config: Config };
  project: { config: Config };
  defineCacheKeyGenerator?: DefineCacheKey;
  experimental_defineCacheKeyGenerator?: DefineCacheKey;
}

export interface Plugin {
  name: string;
  [hook: string]: unknown;
}

export function pathSpectra(): Plugin {
  const recorder = currentRecorder();
  if (!recorder) return { name: NAME };
  let active = false;
  let version = '';
  const probed = (id: string, source: string): string =>
    active && !AS_DATA.test(id) && !id.startsWith('\0')
      ? probedSource(normalize(id.split('?')[0]), source)
      : source;

  return {
    // Vitest's cache keys hold the plugins' names, so this must differ from the idle plugin's.
    name: `${NAME}:recording`,
    enforce: 'pre',
    configureVitest(context: Context): void {
      const { config } = context.project;
      if (config.browser?.enabled || !NODE_POOLS.includes(config.pool)) {
        return recorder.note('Vitest ran some tests outside Node, and those were not recorded.');
      }
      version = context.vitest.version;
      const ownLoader = config.experimental?.viteModuleRunner !== false;
      if (!ownLoader) return TestLog.current()?.trouble('vitest', 'its option viteModuleRunner is off');
      active = true;
      if (config.runner?.startsWith(RUNNER_ID)) return;
      if (config.mode !== 'benchmark')
        config.runner = `${RUNNER_ID}/${Buffer.from(config.runner ?? '').toString('hex')}.js`;
      const defineKey = context.defineCacheKeyGenerator ?? context.experimental_defineCacheKeyGenerator;
      defineKey?.(({ id, sourceCode }) =>
        id.startsWith(RUNNER_ID) ? runnerModule(id, version) : probed(id, sourceCode),
      );
      chooseFiles(context.vitest.config);
    },
    resolveId: (id: string) => (id.startsWith(RUNNER_ID) ? id : undefined),
    load: (id: string) => (id.startsWith(RUNNER_ID) ? runnerModule(id, version) : undefined),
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
  const theirs = Buffer.from(id.slice(RUNNER_ID.length + 1, -'.js'.length), 'hex').toString();
  const standard = /^(?:3|4\.0)\./.test(version)
    ? "{ VitestTestRunner as Base } from 'vitest/runners'"
    : "{ TestRunner as Base } from 'vitest'";
  const bundle = JSON.stringify(bundlePath('vitest-adapter.cjs'));
  return `import ${theirs ? `Base from ${JSON.stringify(theirs)}` : standard};
const load = process.getBuiltinModule('node:module').createRequire(${bundle});
export default load(${bundle}).recordingRunner(Base, globalThis);
`;
}

function chooseFiles({ sequence }: Config): void {
  const log = TestLog.current();
  if (!log?.selection) return;
  sequence.sequencer = class extends sequence.sequencer {
    override async sort(files: Specification[]): Promise<Specification[]> {
      return log.chooseFiles(await super.sort(files), ({ moduleId }) => normalize(moduleId));
    }
  };
}
