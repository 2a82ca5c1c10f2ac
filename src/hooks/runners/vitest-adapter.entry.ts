import { bundlePath } from '../../common/files';
import { pathSpectra } from './vitest-plugin';

export { recordingRunner } from './vitest-runner';

/** Edits the module of Vitest that starts Vite's servers, one for each project, so that each has our plugin. */
export function withPlugin(source: string): string {
  const bundle = JSON.stringify(bundlePath('vitest-adapter.cjs'));
  const adapter = `process.getBuiltinModule('node:module').createRequire(${bundle})(${bundle})`;
  return `${source}\n;createViteServer = ${adapter}.addingPlugin(createViteServer);\n`;
}

type CreateServer = (config: { plugins?: unknown[] }) => unknown;

export function addingPlugin(createServer: CreateServer): CreateServer {
  return (config) => createServer({ ...config, plugins: [pathSpectra(), ...(config.plugins ?? [])] });
}
