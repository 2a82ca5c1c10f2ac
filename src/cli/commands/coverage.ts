import type { Command } from 'commander';
import {
  addReportOptions,
  loadCoverageApi,
  type ReportFlags,
  reportOptions,
  settingsFor,
  showReport,
} from '../reporting';
import { addCommand, type CommonOptions, print, tell } from '../shell';

interface Flags extends CommonOptions, ReportFlags {
  set?: string;
  full?: boolean;
}

export function addCoverage(program: Command): void {
  const command = addCommand(program, 'coverage', 'show, export or check statement, branch and path coverage')
    .option('--set <name>', 'count only this set of inputs')
    .option('--full', "don't shorten long tables");
  addReportOptions(command).action((flags: Flags) => {
    const api = loadCoverageApi();
    const { store, profile: name, set, full } = flags;
    const options = { store, profile: name, set, full, ...reportOptions(flags, settingsFor(flags)) };
    if (flags.json) {
      const { text, ...result } = api.coverage(options);
      print(flags, result, () => text);
      process.exitCode = showReport({ ...result, text }, process.stderr);
      return;
    }
    const profile = new api.Store(options).read(name);
    const reporters = options.reporters?.length ? options.reporters : ['overview' as const];
    process.exitCode = showReport(api.reportCoverage(profile, { ...options, reporters }), process.stdout);
    if (!reporters.includes('overview')) profile.notes.forEach(tell);
  });
}
