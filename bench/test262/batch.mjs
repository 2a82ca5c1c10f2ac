// Runs some files of test262, plain and with probes, and sends the tally to the parent.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, relative, resolve } from 'node:path';
import { setImmediate as settle } from 'node:timers/promises';
import vm from 'node:vm';

const [enginePath, suite, ...batch] = process.argv.slice(2);
const { hideProbesFromToString, instrument, probeRemover, Runtime } = createRequire(import.meta.url)(
  enginePath,
);

// By id: the files of the test that is running.
const probed = new Map();
const withoutProbes = probeRemover({
  read: (name) => `{}\n${JSON.stringify(probed.get(name.split('.')[0]).insertions)}\n`,
  codeOf: (_, id) => probed.get(id).code,
});

const harness = new Map();
function harnessScript(name) {
  if (!harness.has(name))
    harness.set(name, new vm.Script(readFileSync(join(suite, 'harness', name), 'utf8')));
  return harness.get(name);
}

function metadata(source) {
  const text = /\/\*---([^]*?)---\*\//.exec(source)[1];
  const list = (key) => new RegExp(`^${key}:\\s*\\[(.*?)\\]`, 'ms').exec(text)?.[1].match(/[^\s,]+/g) ?? [];
  return {
    flags: list('flags'),
    includes: list('includes'),
    phase: /phase:\s*(\w+)/.exec(text)?.[1],
    type: /^\s+type:\s*(\w+)/m.exec(text)?.[1],
  };
}

function newRealm() {
  const context = vm.createContext(vm.constants.DONT_CONTEXTIFY);
  new Runtime({ onFile() {}, onTablePath() {} }).exposeTo(context);
  hideProbesFromToString(context, withoutProbes);
  context.$262 = {
    global: vm.runInContext('this', context),
    evalScript: (code) => vm.runInContext(code, context),
    createRealm: () => newRealm().$262,
  };
  return context;
}

/** Returns what went wrong, or undefined. */
async function failureOf(file, source, { flags, includes, type }, transform) {
  const context = newRealm();
  let printed = '';
  context.print = (text) => (printed += text);
  const modules = new Map();
  const moduleAt = (path, text = readFileSync(path, 'utf8')) => {
    if (!modules.has(path))
      modules.set(
        path,
        new vm.SourceTextModule(transform(text, `${path}.mjs`), {
          context,
          identifier: path,
          importModuleDynamically,
        }),
      );
    return modules.get(path);
  };
  const link = (specifier, { identifier = file }) => moduleAt(resolve(dirname(identifier), specifier));
  let linking = Promise.resolve();
  const evaluate = async (module) => {
    // V8 aborts if a module is evaluated while another import is still linking or evaluating it.
    await (linking = linking.catch(() => {}).then(() => module.status === 'unlinked' && module.link(link)));
    if (module.status === 'linked' || module.status === 'errored') await module.evaluate();
    return module;
  };
  const importModuleDynamically = (specifier, referrer) => evaluate(link(specifier, referrer));

  let thrown;
  try {
    const names = flags.includes('raw')
      ? []
      : ['assert.js', 'sta.js', ...(flags.includes('async') ? ['doneprintHandle.js'] : []), ...includes];
    for (const name of names) harnessScript(name).runInContext(context);
    if (flags.includes('module'))
      await Promise.race([evaluate(moduleAt(file, source)), settle().then(settle)]);
    else
      new vm.Script(transform(source, `${file}.cjs`), { importModuleDynamically }).runInContext(context, {
        timeout: 20_000,
      });
  } catch (error) {
    thrown = { error };
  }
  if (type) return thrown?.error?.constructor?.name === type ? undefined : `expected ${type}`;
  if (thrown) return String(thrown.error?.message);
  if (!flags.includes('async')) return undefined;
  for (let turn = 0; turn < 20 && !printed; turn++) await settle();
  return printed === 'Test262:AsyncTestComplete' ? undefined : printed || 'never finished';
}

process.on('unhandledRejection', () => {});
let files = 0;
function withProbes(text, name) {
  const id = `${files++}`.padStart(10, '0');
  probed.set(id, instrument(text, name, { id }));
  return probed.get(id).code;
}
const tally = { runs: 0, passPlain: 0, passProbed: 0, earlyErrors: 0, refused: 0 };
for (const file of batch) {
  const source = readFileSync(file, 'utf8');
  const meta = metadata(source);
  const has = (flag) => meta.flags.includes(flag);
  const prefixes = has('onlyStrict')
    ? ['"use strict";']
    : has('noStrict') || has('raw') || has('module')
      ? ['']
      : ['', '"use strict";'];
  for (const prefix of prefixes) {
    tally.runs++;
    probed.clear();
    if (await failureOf(file, prefix + source, meta, (text) => text)) continue;
    tally.passPlain++;
    // What can't be instrumented runs as it is, as in the product.
    const orPlain = (text, name) => {
      try {
        return withProbes(text, name);
      } catch (error) {
        if (meta.phase === 'parse') tally.earlyErrors++;
        else
          console.log(
            `not instrumented (${++tally.refused}): ${relative(suite, file)}: ${error.reason ?? error.message}`,
          );
        return text;
      }
    };
    const failure = await failureOf(file, prefix + source, meta, orPlain);
    if (failure) console.log(`FAILS ${relative(suite, file)} ${prefix} ${failure.slice(0, 100)}`);
    else tally.passProbed++;
  }
}
process.send(tally, () => process.exit());
