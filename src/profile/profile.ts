import { Lines } from '../common/lines';
import type { Unit } from '../graph/unit';

/** Inputs, their spectra, and the graphs and source that the spectra refer to. */
export interface Profile extends ProfileHeader {
  /** Every file that counts for coverage, loaded or not. */
  files: ProfiledFile[];
  /** Every path that some input ran. Spectra refer to them by index: the path's id. */
  paths: PathRef[];
  inputs: Input[];
}

/** Is shown a recording's paths so far, whenever there may be more. */
export type OnPaths = (soFar: Pick<Profile, 'files' | 'paths'>) => void;

export interface ProfileHeader {
  name: string;
  /** ISO date. */
  created: string;
  origin: Origin;
  /** The named sets, in the user's order. `passed` and `failed` follow from outcomes and are not listed. */
  sets: string[];
  /** What a reader should know, such as that a file could not be parsed or that counts may be missing. */
  notes: string[];
  /** What one source of inputs adds to a profile, under its own key. Plain JSON. */
  details?: Record<string, unknown>;
}

/** How the profile was made. Never holds environment values or stdin. */
export type Origin =
  | { kind: 'inputs'; file: string }
  | { kind: 'command'; command: string[]; include: string[]; exclude: string[] }
  | { kind: 'other'; description: string };

export interface PathRef {
  file: number;
  unit: number;
  /** Ball-Larus number within the unit; negative for a fragment. */
  number: number;
}

export type Outcome = 'passed' | 'failed' | 'skipped';

export interface InputInfo {
  name: string;
  /** `background` is work outside any input, such as loading: it counts for coverage, but is in no set. */
  kind: 'input' | 'background';
  /** Where the input is defined. */
  file?: string;
  line?: number;
  /** Named sets only. */
  sets: string[];
  outcome: Outcome;
  /** Why it failed. */
  failure?: string;
  /** Other inputs ran in its thread at the same time, so its spectrum may hold their work too. */
  overlapped?: boolean;
  /** Imported coverage: its spectrum holds fragments (see graph/fragments.ts), so it has no paths. */
  pathless?: boolean;
  /** What one source of inputs adds to an input. Plain JSON. */
  details?: Record<string, unknown>;
}

export interface Input extends InputInfo {
  spectrum: Spectrum;
}

/**
 * How often each path ran; ids ascend. A count is negative where an input resumed a call that an earlier
 * one left waiting: it takes back the part that had run already. So statement counts are plain sums over
 * all entries, and "the paths that it ran" are the entries above zero.
 */
export interface Spectrum {
  ids: Uint32Array;
  counts: Float64Array;
}

export interface FileContent {
  source: string;
  units: Unit[];
}

/** Keeps its content as JSON until someone asks, because most commands look into few files. */
export class ProfiledFile {
  #content: FileContent | undefined;
  #lines: Lines | undefined;

  constructor(
    /** Relative to the working directory of the run, with `/`. */
    readonly path: string,
    /** Equal for files of equal source and graphs, wherever they lie. */
    readonly hash: string,
    /** A `FileContent`, in UTF-8. */
    readonly json: Buffer,
  ) {}

  get source(): string {
    return this.#parsed().source;
  }

  get units(): Unit[] {
    return this.#parsed().units;
  }

  get lines(): Lines {
    return (this.#lines ??= new Lines(this.source));
  }

  #parsed(): FileContent {
    return (this.#content ??= JSON.parse(this.json.toString()) as FileContent);
  }
}

/** The sets that an input belongs to: its named ones, and `passed` or `failed`. */
export function setsOf(input: InputInfo): string[] {
  if (input.kind === 'background') return [];
  return input.outcome === 'skipped' ? input.sets : [...new Set([...input.sets, input.outcome])];
}
