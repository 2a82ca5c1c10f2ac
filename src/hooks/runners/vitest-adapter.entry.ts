/** Gives our plugin to each Vite configuration that Vitest makes, one for each project. */
import { readFileSync } from 'node:fs';
import { ADAPTER_EXPRESSION, pathSpectra } from './vitest-plugin';

export { recordingRunner } from './vitest-runner';

const VITE_IMPORT = /^import \{[^}]*\} from 'vite';/m;
/** Vitest 5 resolves a configuration before it makes the server. */
const TAKES_CONFIG = /\b(createServer|resolveConfig)\b(?: as ([\w$]+))?/g;

/** Edits a module of Vitest, on its own lines, so that it calls those functions of Vite through `addPlugin`. */
export function withPlugin(source: string, file: string): string {
  let wrappers = '';
  const edited = source.replace(VITE_IMPORT, (line) =>
    line.replace(TAKES_CONFIG, (_match, name: string, local: string = name) => {
      wrappers += `\nfunction ${local}(config, ...rest) { return __cov_${name}(${ADAPTER_EXPRESSION}.addPlugin(config, ${JSON.stringify(file)}), ...rest); }`;
      return `${name} as __cov_${name}`;
    }),
  );
  return edited + wrappers;
}

interface ViteConfig {
  plugins?: unknown[];
  /** Only a resolved configuration has it. */
  inlineConfig?: object;
}

export function addPlugin(config: ViteConfig, vitestFile: string): ViteConfig {
  if (config.inlineConfig) return config;
  const manifest = vitestFile.replace(/(.*[\\/]vitest[\\/])dist[\\/].*/, '$1package.json');
  const { version } = JSON.parse(readFileSync(manifest, 'utf8')) as { version: string };
  return { ...config, plugins: [pathSpectra(version), ...(config.plugins ?? [])] };
}
