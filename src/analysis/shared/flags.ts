import type { SharedModel, Use } from '../../profile/shared/model';
import { groupBy } from '../../common/group-by';

export type Direction = 'read' | 'write' | 'process';
export type AccessKind = Direction | 'condition-only';

export const ACCESS_WORDS: Record<AccessKind, string> = {
  read: 'Read',
  write: 'Write',
  process: 'Process',
  'condition-only': 'Condition Only',
};

export function directionOf(uses: Use[]): Direction {
  const writes = uses.some(({ isWrite }) => isWrite);
  if (!writes) return 'read';
  return uses.every(({ isWrite }) => isWrite) ? 'write' : 'process';
}

/** Flags a pool of uses: one thread's of one variable, or a whole component's of a whole struct. */
export function flagger({ conditions }: SharedModel): (uses: Use[]) => AccessKind {
  const known = new Map(conditions.map(({ variable, thread, isOnly }) => [`${variable},${thread}`, isOnly]));
  return (uses) => {
    const verdicts = uses.flatMap(({ variable, thread }) => known.get(`${variable},${thread}`) ?? []);
    return verdicts.length > 0 && verdicts.every(Boolean) ? 'condition-only' : directionOf(uses);
  };
}

export interface ComponentAccess {
  component: string;
  kind: AccessKind;
  /** What `kind` would be if decisions were not told apart. */
  direction: Direction;
}

export function componentAccesses(
  { threads }: SharedModel,
  uses: Use[],
  kindOf: (uses: Use[]) => AccessKind,
): ComponentAccess[] {
  return [...groupBy(uses, ({ thread }) => threads[thread].entry)]
    .map(([component, own]) => ({ component, kind: kindOf(own), direction: directionOf(own) }))
    .sort((a, b) => byText(a.component, b.component));
}

const collator = new Intl.Collator('en', { numeric: true });

export const byText = collator.compare;

export function byName(a: { name: string }, b: { name: string }): number {
  return byText(a.name, b.name);
}

export function distinct(texts: string[]): string[] {
  return [...new Set(texts)].sort(byText);
}
