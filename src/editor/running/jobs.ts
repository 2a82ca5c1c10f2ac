import { basename, dirname, resolve } from 'node:path';
import * as vscode from 'vscode';
import { displayPath } from '../../common/files';
import { PROFILE_EXTENSION } from '../../profile/store';
import type { OpenProfile } from '../open-profile';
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
  await confirmOrigin(state, profile);
  const { origin, name } = profile.summary;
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
  const { origin, name } = profile.summary;
  const { root, foreign } = profile.location;
  if (origin.kind === 'other' || state.get<string[]>(APPROVED, []).includes(originKey(profile))) return;
  if (origin.kind === 'inputs' && !foreign) return;
  const words = origin.kind === 'inputs' ? ['path-spectra', 'profile', origin.file] : origin.command;
  const shown = words.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : JSON.stringify(word))).join(' ');
  const detail = `The profile "${name}" was not recorded from this window. It names this command, to be run in ${root}:\n\n${shown}`;
  const choice = await vscode.window.showWarningMessage(
    "Run this profile's command?",
    { modal: true, detail },
    'Run',
  );
  if (choice !== 'Run') throw new vscode.CancellationError();
  await approveOrigin(state, profile);
}

function originKey({ location, summary: { origin } }: OpenProfile): string {
  return JSON.stringify([location.root, origin.kind === 'command' ? origin.command : origin]);
}
