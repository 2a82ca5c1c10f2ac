/** The code that a test runner takes in for itself, such as a plug-in or a global set-up. It may run without probes. */
import { posix } from 'node:path';
import { attempt } from '../../common/attempt';
import { CODE_FILE, CONFIGURATION_FILE } from '../../hooks/project-files';
import type { Origin } from '../../profile/profile';
import type { Project } from './project';

/** A setting, flag or import that takes code, with its value. Globs of what to cover, and aliases, are not among them. */
const TAKES_CODE =
  /(setup|teardown|reporter|transform|environment|plugin|preset|resolver|runner|sequencer|serializer|loader|require|import|from)\w*['"]?[\s:=(]+(\[[^\]]*\]|\{[^}]*\}|.*)/gi;
const PATH = /[\w@./-]*[./][\w-]+/g;

/** What the command and the configuration name as such, and what that imports, short of code that was seen to run. */
export function runnerFiles(
  project: Project,
  origin: Origin,
  wasSeen: (path: string) => boolean,
): Set<string> {
  const { paths, textOf } = project.version;
  const named = (from: string, text: string): string[] =>
    (text.match(TAKES_CODE) ?? [])
      .flatMap((setting) => setting.replaceAll('<rootDir>', '.').match(PATH) ?? [])
      .flatMap((path) => project.resolve(from, `./${path}`) ?? []);
  const settings = [...paths].filter((path) => CONFIGURATION_FILE.test(path));
  const roots = settings.flatMap((path) =>
    named(
      path,
      posix.basename(path) === 'package.json' ? testSettingsIn(textOf(path)) : (textOf(path) ?? ''),
    ),
  );
  if (origin.kind === 'command') roots.push(...named('package.json', origin.command.join(' ')));
  const isUnseen = (path: string): boolean => CODE_FILE.test(path) && !wasSeen(path);
  const found = new Set(roots.filter(isUnseen));
  for (const path of found) for (const each of project.importsOf(path)) if (isUnseen(each)) found.add(each);
  return found;
}

/** Most of a manifest, such as its `exports` and its other scripts, says nothing about the tests. */
function testSettingsIn(manifest = ''): string {
  const settings = attempt(() => {
    const { jest, mocha, babel, scripts = {} } = JSON.parse(manifest) as Record<string, object>;
    const commands = Object.entries(scripts).filter(([name]) => name.includes('test'));
    return JSON.stringify([jest, mocha, babel, commands], null, 1);
  });
  return settings ?? '';
}
