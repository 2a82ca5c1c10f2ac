/** Jest has a module loader and globals of its own. This wraps the default exports of three of its packages. */
import { type Environment, followed, type TestRunner } from './jest-circus';
import { probedSource } from './probed-source';
import { currentProber } from './prober';
import { TestLog } from './test-log';

type Transform = (file: string, options?: { isInternalModule?: boolean }, source?: string) => unknown;

interface Transformer {
  transform: Transform;
  transformAsync: Transform;
  _buildCacheKeyFromFileInfo?(
    source: string,
    file: string,
    options: unknown,
    key?: string,
    ...rest: unknown[]
  ): string;
}

type Runtime = new (
  config: unknown,
  environment: Environment,
  resolver: unknown,
  transformer: Transformer,
  ...rest: unknown[]
) => object;

interface FileRunner {
  runTests(tests: { path: string }[], ...rest: unknown[]): unknown;
}

/** `part` is the package's name without `jest-`. */
export function patchJest(part: string, module: NodeJS.Module): void {
  // Before Jest 28, some of these assign to `module.exports`.
  const [holder, key] =
    typeof module.exports === 'function' ? [module, 'exports'] : [module.exports, 'default'];
  const original: unknown = holder[key];
  if (typeof original !== 'function')
    return TestLog.current()?.trouble('jest', `jest-${part} has no default export`);
  if (part === 'circus') holder[key] = followed(original as TestRunner);
  else if (part === 'runtime') holder[key] = withProbes(original as Runtime);
  else chooseFiles(original.prototype as FileRunner);
}

function withProbes(Base: Runtime): Runtime {
  return class Runtime extends Base {
    constructor(...args: ConstructorParameters<typeof Base>) {
      const [, environment, , transformer] = args;
      if (environment?.global && typeof transformer?.transform === 'function') {
        currentProber()?.exposeTo(environment.global);
        addProbes(transformer);
      } else {
        TestLog.current()?.trouble('jest', 'its Runtime class takes other arguments');
      }
      super(...args);
    }
  };
}

/** Probes go in before the user's transformer, and also where there is none. */
function addProbes(transformer: Transformer): void {
  for (const name of ['transform', 'transformAsync'] as const) {
    const transform = transformer[name].bind(transformer);
    transformer[name] = (file, options, source) =>
      transform(
        file,
        options,
        source === undefined || options?.isInternalModule ? source : probedSource(file, source),
      );
  }
  // The cache is shared with plain runs, and a transformer's own key need not depend on the text.
  const buildKey = transformer._buildCacheKeyFromFileInfo?.bind(transformer);
  if (!buildKey) return;
  transformer._buildCacheKeyFromFileInfo = (source, file, options, key, ...rest) =>
    buildKey(source, file, options, key != null && source.includes('__cov') ? key + source : key, ...rest);
}

function chooseFiles(prototype: FileRunner): void {
  const log = TestLog.current();
  if (!log?.selection) return;
  const { runTests } = prototype;
  prototype.runTests = function (tests, ...rest) {
    return runTests.call(
      this,
      log.chooseFiles(tests, ({ path }) => path),
      ...rest,
    );
  };
}
