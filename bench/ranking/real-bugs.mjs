// Real bugs of npm packages. An input fails when the buggy and the fixed version disagree on it.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, join } from 'node:path';
import { CLI, installed, ROOT } from '../support.mjs';

const alias = (name, version) => `${name}-${version}`;

/** Profiles each case in a folder of bench/ranking, and yields where its profile and its fault are. */
export function* realBugs(folder) {
  const source = join(ROOT, 'bench/ranking', folder);
  const bugs = readdirSync(source)
    .sort()
    .map((file) => ({
      name: basename(file, '.json'),
      ...JSON.parse(readFileSync(join(source, file), 'utf8')),
    }));
  const packages = bugs.flatMap(({ package: name, buggy, fixed }) =>
    [buggy, fixed].map((version) => `${alias(name, version)}@npm:${name}@${version}`),
  );
  const cwd = installed(`ranking-${folder}`, [...new Set(packages)]);

  for (const bug of bugs) {
    const root = `node_modules/${alias(bug.package, bug.buggy)}`;
    const file = `${bug.name}.inputs.js`;
    writeFileSync(join(cwd, file), inputsModule(bug, root, createRequire(join(cwd, file))));
    const printed = execFileSync(process.execPath, [CLI, 'profile', file, '--profile', bug.name, '--json'], {
      cwd,
    });
    const { failed } = JSON.parse(printed);
    if (failed !== bug.failing.length)
      throw new Error(`${bug.name}: ${failed} inputs failed, not ${bug.failing.length}.`);
    const faults = [...bug.faultLines, ...bug.statementLines].map(({ file, line }) => ({
      file: `${root}/${file}`,
      line,
    }));
    yield { name: bug.name, cwd, faults };
  }
}

function outcomeOf(call, lib, input) {
  try {
    return `value ${JSON.stringify(call(lib, structuredClone(input)))}`;
  } catch (error) {
    return `threw ${error?.message ?? error}`;
  }
}

/** Each input expects what the fixed version gives. */
function inputsModule(bug, root, require) {
  const call = (0, eval)(bug.call);
  const freshFixed = () => {
    for (const file of Object.keys(require.cache)) delete require.cache[file];
    return require(alias(bug.package, bug.fixed));
  };
  const inputs = [...bug.passing, ...bug.failing].map((input) => ({
    name: JSON.stringify(input),
    args: [input],
    expect: outcomeOf(call, freshFixed(), input),
  }));
  return `const lib = require('${alias(bug.package, bug.buggy)}');
${outcomeOf}
exports.run = (input) => outcomeOf(${bug.call}, lib, input);
exports.include = ['${root}', '${root}/{dist,build}/**'];
exports.sets = { all: ${JSON.stringify(inputs)} };
`;
}
