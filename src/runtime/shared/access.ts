/** One access: noted for the views, checked for hazards, and added to the history. */
import { type Cell, type Shadow, time, type ValueKind, Version } from './cells';
import type { Frame } from './frame';
import { checkUse, checkWrite } from './hazards';
import { latestAt } from './held';
import type { Site, Variable } from './names';

export function touch(
  { task }: Frame,
  site: Site,
  shadow: Shadow,
  variable: Variable,
  isWrite: boolean,
): void {
  if (shadow.task !== task && !shadow.isShared) {
    if (shadow.task) shadow.isShared = true;
    else shadow.task = task;
  }
  if (shadow.isShared && !variable.isShared) variable.share();
  site.variable = variable;
  if (isWrite || !site.isQuiet) site.note(variable, task, isWrite);
}

export function read(frame: Frame, site: Site, cell: Cell, variable: Variable): void {
  const { shadow } = cell;
  touch(frame, site, shadow, variable, false);
  if (site.isDereferenced && shadow.hasLoss && shadow.isShared) checkUse(frame, site, cell);
  cell.firstRead ||= time.clock;
  frame.holdRead(cell, variable, site);
}

/** Begins a write: `targets` are the cells whose stale reads it could be acting on. */
export function beginWrite(
  frame: Frame,
  site: Site,
  targets: Cell[],
  variable: Variable,
  isUpdate: boolean,
): void {
  const { shadow } = targets[0];
  touch(frame, site, shadow, variable, true);
  // An object that a shared one holds is in reach of other tasks, though none has come to it yet.
  if (shadow.isShared || (frame.hasAwaitedCall && site.via?.variable?.isShared))
    checkWrite(frame, site, targets, isUpdate);
}

export function commit({ task }: Frame, site: Site, cell: Cell, value: ValueKind, isUpdate: boolean): void {
  cell.commit(new Version(task, site, value, isUpdate));
  if (value === 'gone') cell.shadow.hasLoss = true;
}

/** Ends a change to a collection. It also changes the variable that holds it: `items = copy` would lose it. */
export function endChange(frame: Frame, site: Site, shadow: Shadow, isUpdate: boolean): void {
  const whole = shadow.knownAspect('whole');
  if (whole) commit(frame, site, whole, 'other', isUpdate);
  const { via } = site;
  const holder = via?.key && latestAt(frame.reads?.[frame.step], via)?.cell;
  if (holder) commit(frame, site, holder, 'other', true);
}
