// The library's declarations use types of packages that are bundled, and so are not installed with it.
// This puts those packages' declarations beside ours, and points ours at them. Node's few types are
// spelled out, so that a project needs no @types/node.
import { appendFileSync, cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { posix } from 'node:path';
import { globSync } from 'tinyglobby';

const TYPES = 'dist/types';
const PACKAGES = {
  zod: { entry: 'index.cjs', files: ['index.d.cts', 'v4/{classic,core}/*.d.cts'] },
  picocolors: { entry: 'picocolors.js', files: ['*.d.ts'] },
};
const NODE_TYPES = {
  Buffer: 'Uint8Array',
  'NodeJS.ProcessEnv': 'Record<string, string | undefined>',
  'NodeJS.Signals': '`SIG${string}`',
};

for (const file of globSync(`${TYPES}/**/*.d.ts`)) {
  const text = readFileSync(file, 'utf8').replace(/(?<=from ['"])[\w-]+(?=['"])/g, (name) => {
    if (!(name in PACKAGES)) return name;
    return `./${posix.relative(posix.dirname(file), `${TYPES}/vendor/${name}/${PACKAGES[name].entry}`)}`;
  });
  writeFileSync(
    file,
    text.replace(/\b(Buffer|NodeJS\.\w+)\b/g, (name) => NODE_TYPES[name] ?? name),
  );
}
for (const [name, { files }] of Object.entries(PACKAGES)) {
  for (const file of globSync([...files, 'LICENSE'], { cwd: `node_modules/${name}` })) {
    cpSync(`node_modules/${name}/${file}`, `${TYPES}/vendor/${name}/${file}`);
  }
}
// Without the types of Node or of the DOM there are no such names; with them, this adds nothing.
appendFileSync(`${TYPES}/api.d.ts`, 'declare global {\n  interface AbortSignal {}\n  interface URL {}\n}\n');
// zod's translations are of no use here, and compile only with esModuleInterop.
mkdirSync(`${TYPES}/vendor/zod/v4/locales`, { recursive: true });
writeFileSync(`${TYPES}/vendor/zod/v4/locales/index.d.cts`, 'export {};\n');
