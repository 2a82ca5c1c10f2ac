// Bundles every NAME.entry.ts into dist/NAME.cjs, NAME.entry.mts into dist/NAME.mjs, and the webview.
// With --types it also writes the library's declarations.
import { execFileSync } from 'node:child_process';
import { chmodSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { build } from 'esbuild';
import { globSync } from 'tinyglobby';
import { engineHash } from './engine-hash.mjs';
import { noticesOf } from './notices.mjs';

const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
const entries = (extension) =>
  Object.fromEntries(
    globSync(`src/**/*.entry${extension}`).map((file) => [basename(file, `.entry${extension}`), file]),
  );

// oxc-parser is an ES module, which can't be required inside Node's loaders. So the parts that
// parse are bundled, and look for its native part from where the package is installed.
const parserAsCommonJs = {
  name: 'parser-as-commonjs',
  setup({ onLoad, onResolve }) {
    onResolve({ filter: /^oxc-parser$/ }, () => ({ external: true }));
    onLoad({ filter: /oxc-parser.src-js.bindings\.js$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replace(
        'import.meta.url',
        "createRequire(__filename).resolve('oxc-parser')",
      ),
    }));
  },
};

const forNode = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  outdir: 'dist',
  // Some packages' `main` is a UMD file whose requires a bundler can't follow.
  mainFields: ['module', 'main'],
  external: ['vscode', 'esbuild'],
  define: { PACKAGE_VERSION: JSON.stringify(version), ENGINE_HASH: JSON.stringify(engineHash()) },
  inject: ['src/common/globals.ts'],
  // Less to scan at every start. Names stay, for stack traces.
  minifyWhitespace: true,
  lineLimit: 200,
  plugins: [parserAsCommonJs],
  logLevel: 'warning',
  metafile: true,
};

// V8 would take a stale cache for good if its bundle kept its length.
for (const cache of globSync('dist/*.cache')) rmSync(cache);
const results = await Promise.all([
  build({
    ...forNode,
    entryPoints: { api: 'src/api.ts', ...entries('.ts') },
    outExtension: { '.js': '.cjs' },
  }),
  build({ ...forNode, entryPoints: entries('.mts'), format: 'esm', outExtension: { '.js': '.mjs' } }),
  build({
    bundle: true,
    minify: true,
    metafile: true,
    entryPoints: { webview: 'webview/main.ts' },
    outdir: 'dist',
    target: 'es2022',
  }),
]);
chmodSync('dist/cli.cjs', 0o755);
execFileSync(process.execPath, ['dist/write-code-caches.cjs'], { stdio: 'inherit' });
writeFileSync('dist/THIRD-PARTY-NOTICES.txt', noticesOf(results.map(({ metafile }) => metafile)));

if (process.argv.includes('--types')) {
  rmSync('dist/types', { recursive: true, force: true });
  const flags = ['--noEmit', 'false', '--noCheck', '--emitDeclarationOnly', '--outDir', 'dist/types'];
  execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '-p', '.', ...flags], {
    stdio: 'inherit',
  });
}
