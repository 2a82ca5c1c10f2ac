/** Packages that read and run modules by themselves, out of sight of Node's loaders. */
import { normalize } from 'node:path';
import { adapterExpression } from './adapter-expression';
import { currentProber } from './prober';

const ADAPTER = adapterExpression('other-loaders');
/** In jiti's bundle, and in the hooks of `jiti/register`. */
const JITI_READ = /(?:\(0,[\w$]+\.readFileSync\)|await readFile)\(([\w$]+), ?"utf8"\)/g;

/** Edits a module of jiti so that it reads source with probes. Its cache goes by the text, so the two never mix. */
export function jitiWithProbes(source: string): string {
  const edited = source.replace(JITI_READ, (read, file: string) => `${ADAPTER}.probed(${file}, ${read})`);
  if (edited === source) noteUnprobed('this version of jiti');
  return edited;
}

export function probed(file: string, source: string): string {
  return currentProber()?.instrument(normalize(file), source) ?? source;
}

/** Its cache goes by date, so probes would reach later runs. Once it has run, our bundles can't be loaded. */
export function esmAsItIs(source: string): string {
  noteUnprobed('the package esm');
  return source;
}

function noteUnprobed(loader: string): void {
  currentProber()?.note(
    `Files that ${loader} loads run without probes, so they count as not run. Load them with tsx, or see \`path-spectra instrument\`.`,
  );
}
