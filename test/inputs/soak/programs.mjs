// The small programs in fixtures/, each with the finding that its first line promises. The tests and the benchmark share them.
import { copyFileSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const FOLDER = fileURLToPath(new URL('fixtures', import.meta.url));

/** `suspect` is the line that a trailing comment marks as the cause, or 0. */
export const PROGRAMS = readdirSync(FOLDER).map((file) => {
  const lines = readFileSync(join(FOLDER, file), 'utf8').split('\n');
  const finds = lines[0].replace('// finds: ', '');
  const suspect = lines.findIndex((line) => line.endsWith('// suspect')) + 1;
  return { name: file.replace('.cjs', ''), kinds: finds === 'nothing' ? [] : [finds], suspect };
});

/** `rank` is the place of the marked line among the first finding's suspects, from 1; 0 if it is not there. */
export async function soakProgram(api, { name, kinds, suspect }, options) {
  const cwd = mkdtempSync(join(tmpdir(), 'spectra-soak-'));
  try {
    copyFileSync(join(FOLDER, `${name}.cjs`), join(cwd, 'main.cjs'));
    const timeout = kinds.includes('hang') ? 2000 : 60_000;
    writeFileSync(
      join(cwd, 'a.inputs.json'),
      JSON.stringify({ function: './main.cjs', timeout, sets: { all: [[]] } }),
    );
    const result = await api.soak({ cwd, file: 'a.inputs.json', ...options });
    const rank = (result.findings[0]?.suspects ?? []).findIndex(({ line }) => line === suspect) + 1;
    return { ...result, kinds: result.findings.map(({ kind }) => kind), rank };
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}
