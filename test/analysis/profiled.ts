import { Store } from '../../src/profile/store';
import { cliJson, project } from '../support';

/** Profiles `f` of the source, in f.js, with the real command. */
export function profiled(source, sets, { files = {}, ...settings }: any = {}) {
  const cwd = project({
    'f.js': `${source}\nmodule.exports = { f };\n`,
    'f.inputs.json': { function: './f.js#f', sets, ...settings },
    ...files,
  });
  cliJson(cwd, ['profile', 'f.inputs.json']);
  return { cwd, profile: new Store({ cwd }).read() };
}

export const THREE_IFS = `function f(a, b, c) {
  if (a) globalThis.a = 1;
  if (b) globalThis.b = 1;
  if (c) globalThis.c = 1;
  return 0;
}`;

/** A function with a decision for each bit of its argument. */
export const manyIfs = (name, count) => `function ${name}(bits) {
  let sum = 0;
${Array.from({ length: count }, (_, bit) => `  if (bits[${bit}] === '1') sum++;`).join('\n')}
  return sum;
}`;
