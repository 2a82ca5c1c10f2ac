/** The shape of an inputs file. schemas/inputs.schema.json is generated from it. */
import * as z from 'zod';
import { closedObject } from '../../common/closed-object';
import type { SchemaProblem } from '../../common/schema-problems';
import { schemaProblems } from '../../common/schema-problems';
import { DATE_ADVICE, normalDate } from './dates';
import { MAX_INPUTS, TOO_MANY_INPUTS } from './plan';

/** The longest that a timer can wait. */
const MAX_MILLISECONDS = 2 ** 31 - 1;

const text = z.string().min(1, "can't be empty.");
const positive = z.number().positive('must be above 0.');
const milliseconds = positive.max(MAX_MILLISECONDS, `can be at most ${MAX_MILLISECONDS} ms.`);
const globs = z.union([z.array(text), text], 'must be a list of globs.');

const env = z
  .record(
    z.string(),
    z.union(
      [
        z.string().refine((value) => !value.includes('\0'), "can't hold a NUL character."),
        z.number(),
        z.boolean(),
        z.null(),
      ],
      'must be text, or null to unset it.',
    ),
  )
  .describe('Environment variables; null unsets one. Their values are never stored.');

/** A number such as 1999 is a year, however few milliseconds it could be. */
const isMilliseconds = (time: number): boolean =>
  (time < 1000 || time > 9999) && !Number.isNaN(+new Date(time));

const now = z
  .union(
    [
      z.string().refine((date) => normalDate(date) !== undefined, DATE_ADVICE),
      z.number().refine(isMilliseconds, DATE_ADVICE),
    ],
    DATE_ADVICE,
  )
  .describe("The clock's date, such as 2000-01-31T23:59:00Z, or milliseconds since 1970.");

const nodeArgs = z.array(z.string()).describe('Options for Node, such as --stack-size=2000.');
const timeout = milliseconds.describe('The time limit of each input, in milliseconds. Default: 5000.');

const inputObject = closedObject({
  name: text.optional().describe('Default: the call, spelled out.'),
  args: z.array(z.unknown()).optional().describe("The function's arguments, or words to add to the command."),
  expect: z.unknown().optional().describe('The result, by strict deep equality; for a command, its stdout.'),
  throws: z
    .union([z.boolean(), z.string()], 'must be true, or text that the error holds.')
    .optional()
    .describe('The input must throw: anything, or an error with this name, code or part of a message.'),
  stdin: z.string().optional().describe('Text on standard input. It is never stored.'),
  env: env.optional(),
  now: now.optional(),
  nodeArgs: nodeArgs.optional(),
  timeout: timeout.optional(),
});

const input = z.union(
  [z.array(z.unknown()).describe('The arguments.'), inputObject],
  'must be a list of arguments, such as [1, "a"], or an object with "args".',
);

const csvSet = closedObject({
  csv: text.describe('A CSV file, one input a row.'),
  header: z.boolean().optional().describe('Whether a row of column names comes first. Default: as it looks.'),
  text: z.boolean().optional().describe('Pass every cell as text, also those that spell a number.'),
  numbers: z.boolean().optional().describe('Pass every decimal number as one, also 00, 1.50 and 1E+03.'),
  json: z.boolean().optional().describe('Read a cell that starts with [ or { as JSON.'),
  dates: z
    .array(text, 'must be a list of column names.')
    .optional()
    .describe("Columns whose numbers are a spreadsheet's dates: 36556 is passed as 2000-01-31."),
  separator: text.optional().describe('Default: a comma, semicolon, tab or bar, as the file has.'),
  decimal: z.enum(['.', ','], 'must be "." or ",".').optional().describe('The decimal mark of numbers.'),
});

const set = z.union(
  [
    z.array(input).min(1, 'is an empty set. Give it an input, or remove it.'),
    text.describe('A CSV file, one input a row.'),
    csvSet,
  ],
  'must be a list of inputs, or the name of a CSV file.',
);

export const soakSettings = closedObject({
  seconds: positive.optional().describe('How long to repeat each input. Default: 600.'),
  iterations: z
    .int()
    .min(1, 'must be at least 1.')
    .optional()
    .describe('Stop after this many, even if time is left.'),
  concurrency: z
    .int()
    .min(1, 'must be at least 1.')
    .optional()
    .describe('Calls in flight in one iteration. Default: 1.'),
  timeout: milliseconds
    .optional()
    .describe("The time limit of an iteration, in milliseconds. Default: the input's."),
  keepGoing: z.boolean().optional().describe('Go on after the first failure.'),
  heapThreshold: positive
    .optional()
    .describe('Sustained growth, in bytes per iteration, that is a leak. Default: 4.'),
  handleThreshold: positive
    .optional()
    .describe('Sustained growth, in handles per iteration, that is a leak. Default: any.'),
}).describe('Settings for the soak command.');

const inputsFile = closedObject({
  $schema: z.string().optional(),
  function: text.optional().describe('The function to call, as FILE#EXPORT: ./age.js#describe.'),
  command: z
    .array(text)
    .min(1, 'needs a program to run.')
    .optional()
    .describe('The command to run, word by word: ["node", "cli.js"].'),
  include: globs
    .optional()
    .describe("The files to profile, relative to this file. Default: the project's own source."),
  exclude: globs.optional().describe('Files not to profile, relative to this file.'),
  timeout: timeout.optional(),
  isolate: z.boolean().optional().describe('Each input meets fresh module state. Default: true.'),
  env: env.optional(),
  now: now.optional(),
  nodeArgs: nodeArgs.optional(),
  sets: z.record(z.string(), set).describe('Named sets of inputs. The first two are compared by default.'),
  soak: soakSettings.optional(),
}).meta({ title: 'Path Spectra inputs file' });

export type InputsFile = z.infer<typeof inputsFile>;
export type InputEntry = z.infer<typeof inputObject>;
export type CsvSet = z.infer<typeof csvSet>;
export type SoakSettings = z.infer<typeof soakSettings>;
export type Env = z.infer<typeof env>;

export function inputsJsonSchema(): object {
  return {
    ...z.toJSONSchema(inputsFile, { target: 'draft-7', io: 'input' }),
    allowComments: true,
    allowTrailingCommas: true,
  };
}

/** `hasOwnTarget`: a module exports `run`, or a function in place of its name. */
export function inputsProblems(value: unknown, hasOwnTarget = false): SchemaProblem[] {
  if (value instanceof Object && !Array.isArray(value) && !('sets' in value && value.sets !== undefined)) {
    const example = '{ "function": "./file.js#name", "sets": { "good": [[1]], "bad": [[-1]] } }';
    return [{ message: `there are no "sets". An inputs file has the shape ${example}.`, path: [] }];
  }
  const listed = Object.values(Object(Object(value).sets)).filter(Array.isArray);
  if (listed.reduce((sum, { length }) => sum + length, 0) > MAX_INPUTS)
    return [{ message: TOO_MANY_INPUTS, path: ['sets'] }];
  const problems = schemaProblems(inputsFile, value);
  if (problems.length > 0) return problems;
  const file = value as InputsFile;
  const add = (message: string, ...path: PropertyKey[]): number => problems.push({ message, path });
  if (file.command && (file.function || hasOwnTarget))
    add('give either a function or a command, not both.', 'command');
  if (!file.command && !file.function && !hasOwnTarget) {
    add('there is nothing to run. Add "function": "./file.js#name", or "command": ["node", "cli.js"].');
  }
  if (Object.keys(file.sets).length === 0) add('"sets" is empty. Add a set of inputs.', 'sets');
  for (const [name, inputs] of Object.entries(file.sets)) {
    if (name === 'passed' || name === 'failed') {
      add(
        `the set "${name}" always exists and follows from the outcomes. Give this one another name.`,
        'sets',
        name,
      );
    }
    if (name.trim() === '') add('a set needs a name.', 'sets', name);
    if (!Array.isArray(inputs)) continue;
    inputs.forEach((input, index) => {
      if (Array.isArray(input) || !('expect' in input) || !input.throws) return;
      add('an input has either "expect" or "throws", not both.', 'sets', name, index, 'throws');
    });
  }
  return problems;
}
