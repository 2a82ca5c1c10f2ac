// Soaks three real npm libraries and our own engine. SOAK_SECONDS sets the time for each input.
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { build } from 'esbuild';
import api from '../dist/api.cjs';
import { installed, printTable, ROOT } from './support.mjs';

const seconds = Number(process.env.SOAK_SECONDS ?? 10);
const { dependencies } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
const parser = `oxc-parser@${dependencies['oxc-parser']}`;
const cwd = installed('soak-libraries', ['markdown-it@14.1.0', 'semver@7.6.3', 'ajv@8.17.1', parser]);

// A bundle, since the engine never profiles the files that it runs from.
await build({
  entryPoints: [join(ROOT, 'src/instrument/instrument.ts')],
  outfile: join(cwd, 'engine.cjs'),
  bundle: true,
  platform: 'node',
  define: { ENGINE_HASH: '"soak"' },
  external: ['oxc-parser'],
});
copyFileSync(join(ROOT, 'src/graph/decode.ts'), join(cwd, 'sample.txt'));

const SUBJECTS = {
  'markdown-it': `const markdown = require('markdown-it')({ linkify: true });
    exports.run = (text) => markdown.render(text);
    exports.sets = { all: [{ name: 'render', args: ['# Title\\n\\n- *one* example.com\\n- [two](/2)\\n\\n| a |\\n| - |\\n| b |'] }] };`,
  semver: `const { satisfies } = require('semver');
    let calls = 0;
    exports.run = (isNew) => satisfies('1.2.3', '^1.0.0 || >' + (isNew ? ++calls : 2));
    exports.sets = { all: [{ name: 'one range', args: [false] }, { name: 'a new range each time', args: [true] }] };`,
  ajv: `const ajv = new (require('ajv'))();
    const schema = () => ({ type: 'object', properties: { age: { type: 'integer' } } });
    const kept = schema();
    exports.run = (isNew) => ajv.validate(isNew ? schema() : kept, { age: 7 });
    exports.sets = { all: [{ name: 'one schema', args: [false] }, { name: 'an equal, new schema each time', args: [true] }] };`,
  engine: `const { instrument } = require('./engine.cjs');
    const source = require('fs').readFileSync('sample.txt', 'utf8');
    exports.run = () => instrument(source, 'sample.ts').units.length;
    exports.sets = { all: [{ name: 'instrument a TypeScript file' }] };`,
};

const rows = [];
for (const [name, source] of Object.entries(SUBJECTS)) {
  const include =
    name === 'engine' ? 'engine.cjs' : `node_modules/${name}/dist/**`.replace('semver/dist', 'semver');
  const file = `${name}.inputs.js`;
  writeFileSync(join(cwd, file), `${source}\nexports.include = ${JSON.stringify([include])};\n`);
  const options = { cwd, file, seconds, keepGoing: true, timeout: 60_000, jobs: availableParallelism() };
  const { series, findings } = await api.soak(options);
  for (const { input, iterations } of series) {
    const own = findings.filter((finding) => finding.input === input);
    const said = own.map(
      ({ kind, message, suspects: [first] }) =>
        `${kind}: ${message}${first ? ` (${first.file}:${first.line})` : ''}`,
    );
    rows.push([name, input, iterations, said.join('; ') || 'nothing']);
  }
}
printTable([['Subject', 'Input', `Iterations in ${seconds} s`, 'Found'], ...rows]);
