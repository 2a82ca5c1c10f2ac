/** What running a SIR object gives. Plain JSON. */
export interface SirResult {
  /** The test plan, relative to the object. */
  universe: string;
  /** What outputs were compared with: the base version's name, or the folder of stored outputs. */
  oracle: string;
  /** Each test's line in the plan. Tests count from 0. */
  tests: string[];
  versions: SirVersion[];
  /** The stored fault matrix that the result was checked against, relative to the object. */
  storedMatrix?: string;
  /** Files written into the object on request, relative to it. */
  written: string[];
  notes: string[];
}

export interface SirVersion {
  name: string;
  /** The stored profile of this version, in which the exposing tests are the set `failed`. */
  profile: string;
  exposing: number[];
  /** Best first. */
  suspects: SirSuspect[];
  /** Tests for which the stored fault matrix says the opposite. */
  disagreements: number[];
}

export interface SirSuspect {
  file: string;
  line: number;
  score: number;
  reason: string;
}

/** `details.sir` of each version's profile. It keeps only the first few suspects of each version. */
export interface SirDetails extends SirResult {
  /** The version that this profile is of. */
  version: string;
}
