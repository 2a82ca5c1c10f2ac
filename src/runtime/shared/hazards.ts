/** The rules for hazards between the tasks of one thread. docs/shared-state.md gives them in words. */
import { type Cell, time, type Version } from './cells';
import { type Dependences, dependencesOf, holdsOldRead } from './dependence';
import { type FactHazardKind, type HazardFact, tell } from './facts';
import type { Frame } from './frame';
import { type Read, readsIn, touches } from './held';
import type { Site, Task } from './names';

interface Stale {
  read: Read;
  write: Version;
}

/** Called before a write to cells of an object that more than one task has touched. */
export function checkWrite(frame: Frame, site: Site, targets: Cell[], isUpdate: boolean): void {
  if (mayBeStale(targets[0], frame.task) && reportStaleRead(frame, site, targets, isUpdate)) return;
  const flag = frame.hasAwaitedCall ? flippedFlag(frame) : undefined;
  if (flag) report('check-then-act', flag, frame, site, 'acts');
}

/** A quick no for a plain field that no other task has written since it was first read. */
function mayBeStale(target: Cell, task: Task): boolean {
  const { shadow, firstRead } = target;
  if ((shadow.kind ?? 'object') !== 'object' || shadow.hasForgotten) return true;
  if (shadow.knownAspect('whole')) return !!target.foreignWrite(0, task, task);
  return firstRead > 0 && !!target.foreignWrite(firstRead, task, task);
}

function reportStaleRead(frame: Frame, site: Site, targets: Cell[], isUpdate: boolean): boolean {
  let bits = 0;
  for (let at = 0; at < targets.length; at++) bits |= targets[at].bits;
  const { task } = frame;
  const { shadow } = targets[0];
  const isAtRisk = (read: Read): boolean =>
    // Only a check can go wrong for a write that builds on a fresh value.
    !(site.isUpdate && read.site.step !== frame.step && claims(read, task)) &&
    targets.some((target) => overlap(read, target)?.foreignWrite(read.clock, read.task, task));
  if (!holdsOldRead(frame, { shadow, bits, test: isAtRisk })) return false;
  const dependences = dependencesOf(frame, shadow, bits);
  for (const target of targets) {
    const lost = staleValue(dependences, target, frame.task, site);
    const stale =
      lost ?? staleCheck(isUpdate ? unsettled(dependences, target) : dependences, target, frame.task);
    if (stale) report(lost ? 'lost-update' : 'check-then-act', stale, frame, site, 'writes');
    if (stale) return true;
  }
  const overwritten = isUpdate ? undefined : overwrittenUpdate(frame, targets[0]);
  if (overwritten) report('lost-update', overwritten, frame, site, 'writes');
  return !!overwritten;
}

const hasGoneSince = ({ cell, version }: Read): boolean =>
  cell.version.value === 'gone' && cell.version !== version;

/** Called before a value is used that another task may have removed since it was found to be there. */
export function checkUse(frame: Frame, site: Site, cell: Cell): void {
  const { shadow, bits, version } = cell;
  if (version.value !== 'gone' && (version.value !== 'unknown' || !shadow.hasForgotten)) return;
  if (!holdsOldRead(frame, { shadow, bits, test: hasGoneSince })) return;
  const check = staleCheck(dependencesOf(frame, cell.shadow, cell.bits), cell, frame.task, true);
  if (check?.write.value === 'gone' && check.read.version.value !== 'gone') {
    report('check-then-act', check, frame, site, 'acts');
  }
}

/** The cell whose history tells whether the read is stale for this target, if the two overlap. */
function overlap({ cell }: Read, target: Cell, anyKind = false): Cell | undefined {
  if (cell.shadow !== target.shadow) return undefined;
  if (cell.kind === 'whole') return target;
  if (cell.kind === target.kind || (anyKind && cell.kind === 'presence')) {
    return cell.key === target.key ? cell : undefined;
  }
  return target.kind === 'whole' || (target.kind === 'shrinkage' && cell.kind === 'value') ? cell : undefined;
}

function staleness(read: Read, history: Cell, task: Task): Stale | undefined {
  const write = read.turn === time.turn ? undefined : history.foreignWrite(read.clock, read.task, task);
  return write && { read, write };
}

/** The new value comes from a stale read, and from no fresh one. */
function staleValue(
  { values, checks }: Dependences,
  target: Cell,
  task: Task,
  { info }: Site,
): Stale | undefined {
  let stale: Stale | undefined;
  for (const read of values) {
    // In `state = { ...state, n }`, only a read of `state.n` bears on what is set.
    if (info.fields && !read.site.info.fields?.some((field) => field && info.fields!.includes(field)))
      continue;
    const history = overlap(read, target);
    // What is appended takes nobody's place, unless it was made from the size.
    if (!history || (target.kind === 'growth' && read.cell.kind === 'whole')) continue;
    const found = staleness(read, history, task);
    if (!found) {
      if (read.cell.kind !== 'whole' || read.turn === time.turn) return undefined;
    } else if (read.version.value !== 'promise') stale ??= found;
  }
  if (!stale) return undefined;
  // Compare and swap: the old value has been compared with the present one.
  const checked = checks.flat().filter((read) => overlap(read, target));
  return checked.includes(stale.read) && checked.some(({ turn }) => turn === time.turn) ? undefined : stale;
}

/**
 * The checks that an update of the present value may still go wrong on. It can't where the number has only moved
 * away from the limit that was tested, nor where the update itself compares it again.
 */
function unsettled({ values, checks }: Dependences, target: Cell): Dependences {
  const comparesAgain = ({ cell, turn, site }: Read): boolean =>
    cell === target && turn === time.turn && (site.isTest || !!site.info.isClamped);
  const { value } = target.version;
  const stillHolds = ({ cell, bound, turn }: Read): boolean =>
    cell === target &&
    turn !== time.turn &&
    !!bound &&
    typeof value === 'number' &&
    (value === bound.value || Math.sign(value - bound.value) === bound.way);
  return {
    values,
    checks: values.some(comparesAgain)
      ? []
      : checks.map((reads) => reads.filter((read) => !stillHolds(read))),
  };
}

/** The step runs because of a stale check, which has not been made again. */
function staleCheck({ checks }: Dependences, target: Cell, task: Task, anyKind = false): Stale | undefined {
  let stale: Stale | undefined;
  for (const condition of checks) {
    for (const read of condition) {
      const history = overlap(read, target, anyKind);
      if (!history) continue;
      if (read.turn === time.turn) return undefined;
      const found = staleness(read, history, task);
      // Tasks that one check starts together are meant to overlap.
      if (found && !isClaimed(condition, task) && !(task !== read.task && isOwnWork(found))) stale ??= found;
    }
  }
  return stale && !isCheckedAgain(checks, stale) ? stale : undefined;
}

function isCheckedAgain(checks: Read[][], { read: { cell }, write }: Stale): boolean {
  return checks.some((condition) =>
    condition.some(
      (again) =>
        again.clock > write.clock &&
        again.cell.shadow === cell.shadow &&
        (again.cell.key === cell.key || again.cell.kind === 'whole'),
    ),
  );
}

/** The task made its mark on what it checked before any other could, as with `if (n < max) n++`. */
function claims({ version, task: reader, turn }: Read, task: Task): boolean {
  const { endedBy, endTurn } = version;
  if (endedBy === reader || endedBy === task || (endedBy?.parent === reader.born && endTurn === turn))
    return true;
  return version.isUpdate && version.task === reader && version.turn === turn;
}

/** A claim on one part of a condition settles the whole of it, as in `if (balance - reserved >= n) reserved += n`. */
function isClaimed(condition: Read[], task: Task): boolean {
  return condition.some((read) => claims(read, task));
}

/** As in `send(count)`, a wait, and `count = 0`: what another task added meanwhile is thrown away. */
function overwrittenUpdate(frame: Frame, target: Cell): Stale | undefined {
  const { task } = frame;
  if (!target.foreignWrite(0, task, task)?.isUpdate) return undefined;
  let latest: Read | undefined;
  for (let inner: Frame | undefined = frame; inner?.task === task; inner = inner.caller) {
    for (const held of inner.reads ?? []) {
      if (!held || !touches(held, target.shadow, target.bits)) continue;
      for (const read of readsIn(held, target.bits)) {
        if (read.task === task && overlap(read, target) && read.clock > (latest?.clock ?? 0)) latest = read;
      }
    }
  }
  if (!latest || latest.site.isTest || claims(latest, task)) return undefined;
  const stale = staleness(latest, target, task);
  return stale && !isOwnWork(stale) ? stale : undefined;
}

/** The write is by work that the reader itself started after the read, so it is no surprise. */
function isOwnWork({ read, write }: Stale): boolean {
  const { started, parent, grandparent } = write.task!;
  return started > read.clock && (parent === read.task.born || grandparent === read.task.born);
}

/** The step lies in the branch of an `if` on a flag that another task has turned since. */
function flippedFlag(frame: Frame): Stale | undefined {
  const { steps } = frame.info;
  for (let at = steps[frame.step].branchOf; at !== undefined; at = steps[at].branchOf) {
    const condition = readsIn(frame.reads?.[at]);
    for (const read of condition) {
      const { value } = read.cell.version;
      if ((value !== 'true' && value !== 'false') || value === read.version.value) continue;
      const stale = staleness(read, read.cell, frame.task);
      if (
        stale &&
        !isClaimed(condition, frame.task) &&
        !isCheckedAgain(dependencesOf(frame, read.cell.shadow, read.cell.bits).checks, stale)
      )
        return stale;
    }
  }
  return undefined;
}

const reported = new Set<string>();

function report(
  kind: FactHazardKind,
  { read, write }: Stale,
  frame: Frame,
  site: Site,
  action: 'writes' | 'acts',
): void {
  if (read.version.reported === frame.task) return;
  if (action === 'writes') read.version.reported = frame.task;
  const key = `${read.site.id} ${site.id} ${read.variable.id}`;
  if (reported.has(key)) return;
  reported.add(key);
  const thread = read.task.thread.id;
  const steps: HazardFact['steps'] = [
    { action: kind === 'check-then-act' ? 'checks' : 'reads', thread, site: read.site.id },
    ...(read.pause.site ? [{ action: 'suspends', thread, site: read.pause.site.id } as const] : []),
    { action: 'writes', thread: write.task!.thread.id, site: write.site!.id },
    { action, thread: frame.task.thread.id, site: site.id },
  ];
  tell({ is: 'hazard', kind, variable: read.variable.id, steps });
}
