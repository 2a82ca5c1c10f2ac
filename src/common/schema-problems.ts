import type { core, ZodType } from 'zod';
import type { JsonPath } from './jsonc';

export interface SchemaProblem {
  path: JsonPath;
  message: string;
}

/** Why a value doesn't fit a schema, in a user's words. Never quotes a value, which may be a secret. */
export function schemaProblems(schema: ZodType, value: unknown): SchemaProblem[] {
  return (schema.safeParse(value).error?.issues ?? []).flatMap((issue) => explain(issue, []));
}

const KINDS: Record<string, string | undefined> = {
  array: 'a list',
  boolean: 'true or false',
  int: 'a whole number',
  number: 'a number',
  object: 'an object',
  record: 'an object',
  string: 'text',
};

function explain(issue: core.$ZodIssue, outer: JsonPath): SchemaProblem[] {
  const path = [...outer, ...issue.path];
  if (issue.code === 'unrecognized_keys') {
    return issue.keys.map((key) => ({
      path: [...path, key],
      message: `"${key}" is not known here. ${issue.message}`,
    }));
  }
  if (issue.code === 'invalid_union') {
    // The branch of the value's own type knows best what is wrong inside it.
    const meant = issue.errors.find((errors) =>
      errors.every(({ code, path }) => code !== 'invalid_type' || path.length > 0),
    );
    if (meant) return meant.flatMap((inner) => explain(inner, path));
  }
  const kind = issue.code === 'invalid_type' && issue.message.startsWith('Invalid') && KINDS[issue.expected];
  return [{ path, message: `${subjectOf(path)} ${kind ? `must be ${kind}.` : issue.message}` }];
}

function subjectOf(path: JsonPath): string {
  const last = path.at(-1);
  if (last === undefined) return 'the file';
  return typeof last === 'number'
    ? `item ${last + 1} of ${subjectOf(path.slice(0, -1))}`
    : `"${String(last)}"`;
}
