/** A bundle of its own, loaded only by projects that have settings. */
import { readFileSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import {
  findNodeAtLocation,
  getNodeValue,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import { displayPath } from '../../common/files';
import { Lines } from '../../common/lines';
import { messageOf, UsageError } from '../../common/usage-error';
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
  const errors: ParseError[] = [];
  let text, root;
  try {
    text = new TextDecoder().decode(readFileSync(path));
    root = parseTree(text, errors, { allowTrailingComma: true });
  } catch (error) {
    throw new UsageError(`the settings can't be read: ${messageOf(error)}`, { file });
  }
  const refuse = (reason: string, offset: number): never => {
    const { line, column } = new Lines(text).positionAt(offset);
    throw new UsageError(reason, { file, line, column: column + 1 });
  };
  if (errors.length > 0) {
    const cause = printParseErrorCode(errors[0].error).replace(/\B[A-Z]/g, ' $&');
    refuse(`this is not JSON in UTF-8: ${cause.toLowerCase()}.`, errors[0].offset);
  }
  const node = basename(path) === 'package.json' ? findNodeAtLocation(root!, [PACKAGE_KEY]) : root;
  if (!node) return {};
  const { data, error } = settingsSchema.safeParse(getNodeValue(node));
  if (data) return data;
  const [issue] = error.issues;
  const keys = [...issue.path, ...(issue.code === 'unrecognized_keys' ? [issue.keys[0]] : [])] as string[];
  const cause = issue.code === 'unrecognized_keys' ? 'there is no such setting' : issue.message;
  return refuse(
    `${keys.join('.') || 'settings'}: ${cause}.`,
    (findNodeAtLocation(node, keys) ?? node).offset,
  );
}
