import * as z from 'zod';
import { closedObject } from '../../common/closed-object';
import { REPORTERS } from './options';

const PERCENTAGE = 'must be a percentage from 0 to 100.';
const globs = z.array(z.string().min(1, "can't be empty."));
const least = (measure: string): z.ZodOptional<z.ZodNumber> =>
  z
    .number()
    .min(0, PERCENTAGE)
    .max(100, PERCENTAGE)
    .optional()
    .describe(`The least percentage of ${measure} that must run.`);

const limits = {
  statements: least('statements'),
  branches: least('branches'),
  paths: least('paths'),
  functions: least('functions'),
  lines: least('lines'),
  perFile: z.boolean().optional().describe('Hold each file to the limits, and not only their sum.'),
};

/** Also the source of schemas/settings.schema.json. */
export const settingsSchema = closedObject({
  $schema: z.string().optional(),
  extends: z
    .string()
    .optional()
    .describe('A settings file, relative to this one, whose values this one overrides.'),
  include: globs.optional().describe('The files to profile, relative to the working directory.'),
  exclude: globs.optional().describe('Files to leave out, relative to the working directory.'),
  reporters: z
    .array(z.enum(REPORTERS, `must be one of ${REPORTERS.join(', ')}.`))
    .optional()
    .describe('What `run` and `coverage` print or write.'),
  out: z
    .string()
    .min(1, "can't be empty.")
    .optional()
    .describe('Where reporters write their files. Default: coverage.'),
  thresholds: closedObject({
    ...limits,
    groups: z
      .record(z.string().min(1, "can't be empty."), closedObject(limits))
      .optional()
      .describe('Further limits for the files that a glob or folder names.'),
  })
    .optional()
    .describe('`run` and `coverage` exit with status 1 when one of these is missed.'),
}).meta({ title: 'Path Spectra settings', allowComments: true, allowTrailingCommas: true });

export const settingsJsonSchema = (): unknown => z.toJSONSchema(settingsSchema, { target: 'draft-7' });
