import type { Hazard, SharedModel, SharedThread } from '../../profile/shared/model';
import { type Architecture, architectureOf } from './architecture';
import { type VariableView, variableViews } from './variables';

/** Every view of the model, as plain JSON. */
export interface SharedState extends Architecture {
  source: SharedModel['source'];
  variables: VariableView[];
  hazards: Hazard[];
  threads: SharedThread[];
  lines: SharedModel['lines'];
  notes: string[];
}

export function sharedStateOf(model: SharedModel, notes: string[] = []): SharedState {
  const { source, hazards, threads, lines } = model;
  return {
    source,
    variables: variableViews(model),
    hazards,
    threads,
    ...architectureOf(model),
    lines,
    notes,
  };
}
