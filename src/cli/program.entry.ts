import { Command, CommanderError } from 'commander';
import { abandonedRecordings } from '../hooks/abandoned';
import { StoreFolder } from '../profile/store-folder';
import { addProfile } from './commands/profile';
import { addRun } from './commands/run';
import { addInputs } from './commands/inputs';
import { addCoverage } from './commands/coverage';
import { addCompare } from './commands/compare';
import { addReport } from './commands/report';
import { addImpact } from './commands/impact';
import { addSir } from './commands/sir';
import { addAxioms } from './commands/axioms';
import { addSoak } from './commands/soak';
import { addShared } from './commands/shared';
import { addMerge } from './commands/merge';
import { addImport } from './commands/import';
import { addInstrument } from './commands/instrument';
import { type CommonOptions, loadApi, tell } from './shell';

const program = new Command('path-spectra')
  .description('See where two sets of inputs part ways. Statement, branch and path coverage.')
  .version(PACKAGE_VERSION)
  .exitOverride()
  .showHelpAfterError(
    '(To profile a command, write: path-spectra run [options] -- COMMAND. Add --help for more.)',
  )
  .hook('preAction', (_, command) => {
    const options = command.opts<CommonOptions>();
    if (abandonedRecordings(new StoreFolder(options)).length > 0)
      loadApi().recoverRecordings(options).forEach(tell);
  });

const COMMANDS = [
  addProfile,
  addRun,
  addInputs,
  addCoverage,
  addCompare,
  addReport,
  addImpact,
  addSir,
  addAxioms,
  addSoak,
  addShared,
  addMerge,
  addImport,
  addInstrument,
];
// Every test run waits for this, and defining the other commands takes a few milliseconds.
for (const add of process.argv[2] === 'run' ? [addRun] : COMMANDS) add(program);

program.parseAsync().catch((error: unknown) => {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
    return;
  }
  // By name, since the library's bundle has its own copy of the class. The system's errors name file and cause.
  if (!(error instanceof Error && (error.name === 'UsageError' || 'syscall' in error))) throw error;
  tell(error.message);
  process.exitCode = 2;
});

// A reader such as `head` may close the pipe before the output ends. Last, as `run` need not wait for stdout.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});
