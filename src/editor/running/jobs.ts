import { basename, dirname, resolve } from 'node:path';
import { displayPath } from '../../common/files';
import { PROFILE_EXTENSION } from '../../profile/store';
import { answered } from '../commands';
import type { OpenProfile } from '../open-profile';
import { vscode } from '../vscode';
import type { Job } from './runner';
import { requireTrust } from './requirements';

const APPROVED = 'approvedCommands';

/** A file as an argument. With `./` before it, no name can pass for an option. */
export function fileArgument(cwd: string, file: string): string {
  return displayPath(cwd, file).replace(/^-/, './-');
}

/** Makes a command read the profile on show. */
export function storeArguments({ location: { file } }: OpenProfile): string[] {
  return [`--store=${dirname(file)}`, `--profile=${decodeURIComponent(basename(file, PROFILE_EXTENSION))}`];
}

export function inputsJob(cwd: string, file: string): Job {
  return {
    title: `Profiling ${basename(file)}`,
    cwd,
    args: ['profile', fileArgument(cwd, file), '--progress', 'json'],
  };
}

/** The job that made a profile, once the user has agreed to what it runs. */
export async function repeatJob(state: vscode.Memento, profile: OpenProfile): Promise<Job> {
  const { origin, name, commands, namedSets } = profile.summary;
  if (origin.kind === 'command' && (commands.length > 1 || namedSets.length > 0)) {
    throw new Error(
      'This profile was put together with --set or --append. Repeating one run would lose the others.',
    );
  }
  await confirmOrigin(state, profile);
  const { root } = profile.location;
  if (origin.kind === 'other')
    throw new Error(`This profile can't be repeated from here: ${origin.description}.`);
  if (origin.kind === 'inputs') {
    const job = inputsJob(root, resolve(root, origin.file));
    return { ...job, args: [...job.args, `--profile=${name}`] };
  }
  const globs = [
    ...origin.include.map((glob) => `--include=${glob}`),
    ...origin.exclude.map((glob) => `--exclude=${glob}`),
  ];
  const args = ['run', `--profile=${name}`, ...globs, '--', ...origin.command];
  return { title: `Profiling ${origin.command.join(' ')}`, cwd: root, args };
}

/** Remembers that the user wants this profile's command run, as when they have just run it from here. */
export function approveOrigin(state: vscode.Memento, profile: OpenProfile): Thenable<void> {
  return state.update(
    APPROVED,
    [...new Set([originKey(profile), ...state.get<string[]>(APPROVED, [])])].slice(0, 50),
  );
}

/** Anyone can write a profile, so what it says to run is shown first, once. */
export async function confirmOrigin(state: vscode.Memento, profile: OpenProfile): Promise<void> {
  requireTrust();
  if (!needsConfirming(state, profile)) return;
  const quoted = (word: string): string => (/^[\w@%+=:,./-]+$/.test(word) ? word : JSON.stringify(word));
  const lines = commandsOf(profile).map((words) => words.map(quoted).join(' '));
  const detail = [
    `The profile "${profile.summary.name}" was not recorded from this window. It asks to run, in ${profile.location.root}:`,
    ...lines,
  ].join('\n\n');
  await answered(
    vscode.window.showWarningMessage("Run this profile's command?", { modal: true, detail }, 'Run'),
  );
  await approveOrigin(state, profile);
}

export function needsConfirming(state: vscode.Memento, profile: OpenProfile): boolean {
  const { kind } = profile.summary.origin;
  if (kind === 'other' || (kind === 'inputs' && !profile.location.foreign)) return false;
  return !state.get<string[]>(APPROVED, []).includes(originKey(profile));
}

function commandsOf({ summary: { origin, commands } }: OpenProfile): string[][] {
  return origin.kind === 'inputs' ? [['path-spectra', 'profile', origin.file]] : commands;
}

function originKey(profile: OpenProfile): string {
  return JSON.stringify([profile.location.root, commandsOf(profile)]);
}
