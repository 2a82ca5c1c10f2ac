import { bundlePath } from '../../common/files';

/** Code that yields an adapter's exports, whoever evaluates it. */
export function adapterExpression(name: string): string {
  const bundle = JSON.stringify(bundlePath(`${name}-adapter.cjs`));
  return `process.getBuiltinModule('node:module').createRequire(${bundle})(${bundle})`;
}
