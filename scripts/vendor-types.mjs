// The library's declarations use types of packages that are bundled, and so are not installed with it.
// This puts those packages' declarations beside ours, and points ours at them.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { posix } from 'node:path';
import { globSync } from 'tinyglobby';

const TYPES = 'dist/types';
const PACKAGES = {
  zod: { entry: 'index.cjs', files: ['index.d.cts', 'v4/**/*.d.cts'] },
  picocolors: { entry: 'picocolors.js', files: ['*.d.ts'] },
};

for (const file of globSync(`${TYPES}/**/*.d.ts`)) {
  const text = readFileSync(file, 'utf8').replace(/(?<=from ['"])[\w-]+(?=['"])/g, (name) => {
    if (!(name in PACKAGES)) return name;
    return `./${posix.relative(posix.dirname(file), `${TYPES}/vendor/${name}/${PACKAGES[name].entry}`)}`;
  });
  writeFileSync(file, text);
}
for (const [name, { files }] of Object.entries(PACKAGES)) {
  for (const file of globSync([...files, 'LICENSE'], { cwd: `node_modules/${name}` })) {
    cpSync(`node_modules/${name}/${file}`, `${TYPES}/vendor/${name}/${file}`);
  }
}
