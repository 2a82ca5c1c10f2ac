import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

/** Where `import` finds a package from a folder. Only a process in that folder can be asked. */
export function resolvePackage(specifier: string, dir: string): string | undefined {
  if (specifier.startsWith('.')) return undefined;
  const script = `process.stdout.write(import.meta.resolve(${JSON.stringify(specifier)}))`;
  const { stdout } = spawnSync(process.execPath, ['--input-type=module', '-e', script], {
    cwd: dir,
    encoding: 'utf8',
  });
  return stdout?.startsWith('file:') && existsSync(fileURLToPath(stdout)) ? fileURLToPath(stdout) : undefined;
}
