/**
 * What a thread tells the recording process. Each fact is written once, the moment that it is known, so a
 * crash, a signal or a terminated worker loses nothing, and the journal grows with the sites and not the run.
 */
import { openSync, writeSync } from 'node:fs';

export const FACTS_EXTENSION = '.facts';

export type FactAction = 'reads' | 'checks' | 'suspends' | 'writes' | 'acts';
export type FactHazardKind = 'lost-update' | 'check-then-act' | 'data-race';

/** Threads, variables and sites are numbered within their journal. */
export type Fact =
  | { is: 'start'; process: string; worker: number; script: string }
  | { is: 'probed' }
  | { is: 'thread'; id: number; entry: string; isTop: boolean; isMany: boolean }
  | { is: 'variable'; id: number; name: string; origin: string; type?: string; buffer?: number }
  | SiteFact
  | { is: 'use'; variable: number; thread: number; site: number; isWrite: boolean }
  | HazardFact
  | { is: 'note'; text: string };

export interface SiteFact {
  is: 'site';
  id: number;
  file: string;
  line: number;
  function: string;
  decision?: [number, number];
  feeds?: [number, number][];
}

export interface HazardFact {
  is: 'hazard';
  kind: FactHazardKind;
  variable: number;
  /** `worker` is set where the numbers are those of another thread's journal. */
  steps: { action: FactAction; thread: number; site: number; worker?: number }[];
}

// Taken now, since the program may replace them.
const { stringify } = JSON;
const [open, write] = [openSync, writeSync];

let path: string | undefined;
let header: Fact | undefined;
let descriptor: number | undefined;

export function openJournal(file: string, start: Fact): void {
  path = file;
  header = start;
}

export function tell(fact: Fact): void {
  if (path === undefined) return;
  try {
    const first = descriptor === undefined ? `${stringify(header)}\n` : '';
    write((descriptor ??= open(path, 'a')), `${first}${stringify(fact)}\n`);
  } catch {
    // The recording is over, and this process has outlived it.
    path = undefined;
  }
}
