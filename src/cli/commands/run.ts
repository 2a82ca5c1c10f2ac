import type { Command } from 'commander';
import { Launch } from '../../api/launch';
import type { RunOptions, RunResult } from '../../api/run';
import type * as RunApi from '../../api/run.entry';
import { loadBundle } from '../../common/load-bundle';
import { becomeFrugal } from '../frugality';
import { addReportOptions, prepareReports, type ReportFlags, reportOn, settingsFor } from '../reporting';
import { addCommand, collect, type CommonOptions, print, tell } from '../shell';

interface RunFlags extends CommonOptions, ReportFlags {
  include?: string[];
  exclude?: string[];
  set?: string;
  append?: boolean;
}

export function addRun(program: Command): void {
  const command = addCommand(program, 'run <command...>', 'profile any command; each test is an input')
    .usage('[options] -- <command...>')
    .option('--include <glob>', 'profile only these files; may be repeated', collect)
    .option('--exclude <glob>', 'leave these files out; may be repeated', collect)
    .option('--set <name>', 'put the inputs in this set, replacing only that set')
    .option('--append', 'add to the profile');
  addReportOptions(command).action(async (words: string[], flags: RunFlags) => {
    const settings = settingsFor(flags);
    const options: RunOptions = {
      ...flags,
      command: words,
      include: flags.include ?? settings.include,
      exclude: flags.exclude ?? settings.exclude,
      stdout: flags.json ? 'stderr' : undefined,
      relaySignals: true,
    };
    // A run that joins a profile must check that first.
    const launch = flags.append || flags.set !== undefined ? undefined : new Launch(options);
    if (launch?.isCacheWarm) void launch.start();
    const result = await loadBundle<typeof RunApi>('run.cjs').run(options, {
      launch,
      meanwhile(files) {
        const onPaths = prepareReports(files, flags, settings);
        if (files.length > 0) becomeFrugal();
        return onPaths;
      },
    });
    result.messages.forEach(tell);
    if (flags.json) print(flags, summaryOf(result), () => '');
    const missed = reportOn(result.profile, flags, settings);
    process.exitCode = result.status || missed;
    // Whoever waits for us must see the signal that ended the command. Else, Node would take time to tidy its heap.
    process.once('exit', () => (result.signal ? process.kill(process.pid, result.signal) : process.exit()));
  });
}

function summaryOf({ profile, status, signal, messages, isStored }: RunResult): object {
  const inputs = profile.inputs.filter(({ kind }) => kind === 'input').length;
  return { profile: profile.name, inputs, status, signal, messages, isStored };
}
