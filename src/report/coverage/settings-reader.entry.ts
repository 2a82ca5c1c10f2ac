/** A bundle of its own, loaded only by projects that have settings. */
import { basename, dirname, resolve } from 'node:path';
import { displayPath } from '../../common/files';
import { JsoncDocument } from '../../common/jsonc';
import { Lines } from '../../common/lines';
import { schemaProblems } from '../../common/schema-problems';
import { readTextFile } from '../../common/text-file';
import { UsageError } from '../../common/usage-error';
import { PACKAGE_KEY, type Settings } from './settings';
import { settingsSchema } from './settings-schema';

/** `extenders` are the files that led here. */
export function readSettingsFile(path: string, cwd: string, extenders: string[] = []): Settings {
  const file = displayPath(cwd, path);
  if (extenders.includes(path)) throw new UsageError('these settings extend themselves.', { file });
  const { extends: parent, ...own } = parseSettings(path, file);
  delete own.$schema;
  if (parent === undefined) return own;
  const base = readSettingsFile(resolve(dirname(path), parent), cwd, [...extenders, path]);
  return { ...base, ...own, thresholds: { ...base.thresholds, ...own.thresholds } };
}

function parseSettings(path: string, file: string): ReturnType<typeof settingsSchema.parse> {
  const text = readTextFile(path, 'the settings', { file });
  const refuse = (reason: string, offset: number): never => {
    const { line, column } = new Lines(text).positionAt(offset);
    throw new UsageError(reason, { file, line, column: column + 1 });
  };
  const document = new JsoncDocument(text);
  for (const { message, start } of document.problems) refuse(message, start);
  const keys = basename(path) === 'package.json' ? [PACKAGE_KEY] : [];
  const value: unknown = keys.length > 0 ? (Object(document.value)[PACKAGE_KEY] ?? {}) : document.value;
  for (const problem of schemaProblems(settingsSchema, value)) {
    refuse(problem.message, document.spanOf([...keys, ...problem.path]).start);
  }
  return settingsSchema.parse(value);
}
