import { countFiles } from '../../../src/analysis/counts';
import { Store } from '../../../src/profile/store';
import { cli } from '../../support';
import { userEnvironment } from './support';

/** The newest profile, as plain facts. `calls` counts the calls of each function that an input made. */
export function recorded(dir) {
  const profile = new Store({ cwd: dir }).read();
  const callsOf = (inputs) => {
    const counts = countFiles(profile, inputs);
    const calls = {};
    profile.files.forEach(({ units }, file) =>
      units.forEach(({ kind, name }, unit) => {
        if (kind === 'function' && counts(file)[unit].calls > 0) calls[name] = counts(file)[unit].calls;
      }),
    );
    return calls;
  };
  const all = profile.inputs.map((input) => ({
    ...input,
    test: input.details?.test,
    calls: callsOf([input]),
  }));
  const inputs = all.filter(({ kind }) => kind === 'input');
  return {
    profile,
    inputs,
    background: all.filter(({ kind }) => kind === 'background'),
    calls: callsOf(profile.inputs),
    named: (name) => inputs.filter((input) => input.name === name),
  };
}

/** Runs `path-spectra run -- COMMAND`. */
export function run(dir, command = ['npm', 'test'], { env = {}, options = [] } = {}) {
  const result = cli(dir, ['run', ...options, '--', ...command], { env: userEnvironment(dir, env) });
  return { ...result, output: result.stdout + result.stderr };
}

export function record(dir, ...rest) {
  const result = run(dir, ...rest);
  if (result.status === 2) throw new Error(result.output);
  return { ...result, ...recorded(dir) };
}

export const brief = ({ name, outcome, calls }) => [name, outcome, Object.keys(calls).sort().join(' ')];
