/** What a recording hands down to a process. */
import { delimiter } from 'node:path';
import { bare, stringify } from '../runtime/primordials';

/** What a process needs to take part in a recording. */
export interface Inheritance {
  /** The bundle to preload. */
  preload: string;
  /** The recording's folder. */
  dir: string;
  owner: string;
}

export const VARIABLE = 'PATH_SPECTRA';
export const SETTINGS_FILE = 'settings.json';
/** When a test of node:test starts us, every process of the command looks like a test file. */
export const INSIDE_NODE_TEST = 'PATH_SPECTRA_INSIDE_NODE_TEST';

export const preloadOption = (preload: string): string => `--require ${stringify(preload)}`;

/** The variables to set for a child, given the `NODE_OPTIONS` that it would have had. */
export function inheritedVariables(
  inheritance: Inheritance,
  nodeOptions: string | undefined,
): Record<string, string> {
  // First, so that the user's own preloads are profiled too.
  const option = preloadOption(inheritance.preload);
  return {
    NODE_OPTIONS: nodeOptions === undefined ? option : `${option} ${nodeOptions}`,
    [VARIABLE]: stringify(bare({ ...inheritance })),
  };
}

/** A shell script may set `NODE_OPTIONS` itself. The `node` in the recording's folder puts the preload back. */
export const shimmedPath = ({ dir }: Inheritance, path: string): string => `${dir}${delimiter}${path}`;
