import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'vitest';
import { ROOT } from '../support';
import { checkProgram } from './check';

const CASES = join(ROOT, 'test/programs/cases');

// PROGRAMS_NODE names another Node to run the programs on.
test.each(readdirSync(CASES))('%s', (name) =>
  checkProgram(join(CASES, name), { node: process.env.PROGRAMS_NODE }),
);
