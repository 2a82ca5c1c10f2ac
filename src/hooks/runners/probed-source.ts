import { displayPath } from '../../common/files';
import { currentProber } from './prober';

const INLINE_SNAPSHOT = /\.to\w+InlineSnapshot\(/;
/** React Compiler takes only functions that hold JSX, call a hook, or ask for it. */
const FOR_REACT_COMPILER = /<\/|\/>|\buse[A-Z0-9]\w*[(<]|['"]use memo['"]/;
const FILE_OPTS_OUT = /^['"]use no memo['"]/m;

const known = new Map<string, { source: string; probed: string }>();

/** What a runner with a module loader of its own is given in place of a file's text. */
export function probedSource(file: string, source: string): string {
  const prober = currentProber();
  if (!prober?.includes(file)) return source;
  // Each test file asks again.
  let entry = known.get(file);
  if (entry?.source !== source) {
    const harm = harmOfProbes(source);
    if (harm) prober.note(`${displayPath('.', file)} ran without probes, so it counts as not run: ${harm}.`);
    known.set(file, (entry = { source, probed: harm ? source : prober.instrument(file, source) }));
  }
  return entry.probed;
}

function harmOfProbes(source: string): string | undefined {
  // Runners write these into the source, at the column that a stack trace gives.
  if (INLINE_SNAPSHOT.test(source)) return 'they would move its inline snapshots';
  if (FOR_REACT_COMPILER.test(source) && !FILE_OPTS_OUT.test(source) && isReactCompilerLoaded()) {
    return 'React Compiler would no longer memoize it. Turn the compiler off in tests to record it';
  }
  return undefined;
}

/** A test file is compiled before the source that it imports, so by then Babel has loaded its plugins. */
function isReactCompilerLoaded(): boolean {
  return Object.keys(require.cache).some((file) => file.includes('babel-plugin-react-compiler'));
}
