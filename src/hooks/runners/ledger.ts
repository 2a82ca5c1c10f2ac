import type { InputInfo } from '../../profile/profile';
import type { Recorder } from '../recorder-handle';
import { asInfo, type Report } from './test-details';

// Taken now, since fake timers replace it.
const clock = process.hrtime.bigint;

export function now(): number {
  return Number(clock() / 1000n);
}

/** Something that is charged for the code that runs while it is open. */
export interface Account {
  readonly owner: string;
  /** A subtest runs inside its parent, which is no overlap. */
  readonly parent?: Account;
  overlapped: boolean;
}

/** Decides whom one thread's recorder charges. */
export class Ledger {
  private readonly prefix = `${process.pid.toString(36)}.${clock().toString(36)}.`;
  private owners = 0;
  private readonly open = new Set<Account>();
  private fallback = '';

  constructor(private readonly recorder: Recorder) {}

  newOwner(): string {
    return this.prefix + this.owners++;
  }

  report(report: Report, info?: Partial<InputInfo>): void {
    this.recorder.report(this.newOwner(), asInfo(report, info));
  }

  /** Sets who is charged while no account is open. */
  fallBackTo(owner: string): void {
    this.fallback = owner;
    if (this.open.size === 0) this.charge();
  }

  enter(account: Account, info: InputInfo): void {
    this.recorder.report(account.owner, info, true);
    for (const other of this.open) {
      if (!isInside(account, other)) other.overlapped = account.overlapped = true;
    }
    this.open.add(account);
    this.charge();
  }

  /** With `handOver`, another account enters before any code runs, which spares a scan of the counters. */
  leave(account: Account, info: InputInfo, handOver = false): void {
    const wasOpen = this.open.delete(account);
    this.recorder.report(account.owner, info, wasOpen);
    if (wasOpen && !handOver) this.charge();
  }

  private charge(): void {
    const owners = [...this.open].map(({ owner }) => owner);
    if (owners.length < 2) return this.recorder.chargeTo(owners[0] ?? this.fallback);
    const together = this.newOwner();
    this.recorder.report(together, asInfo({ type: 'shared', owners }), true);
    this.recorder.chargeTo(together);
  }
}

function isInside({ parent }: Account, outer: Account): boolean {
  return parent !== undefined && (parent === outer || isInside(parent, outer));
}
