import {
  placeKey,
  type SharedDecision,
  type SharedModel,
  type SharedPlace,
  type Use,
} from '../../profile/shared/model';
import { groupBy } from '../../common/group-by';
import {
  type AccessKind,
  byName,
  byText,
  type ComponentAccess,
  componentAccesses,
  type Direction,
  directionOf,
  distinct,
  flagger,
} from './flags';

export interface VariableView {
  name: string;
  type: string;
  /** One for each thread that touches it. */
  accesses: ThreadAccess[];
  /** The same, pooled for each logical component. */
  components: ComponentAccess[];
}

export interface ThreadAccess {
  thread: string;
  kind: AccessKind;
  entry: string;
  /** The functions that the accesses happen in. */
  functions: { name: string; sites: SiteAccess[] }[];
}

export interface SiteAccess extends SharedPlace {
  kind: Direction;
  /** The decisions that it is part of, as `file:START-END`. */
  decisions: string[];
}

export function decisionName({ file, start, end }: SharedDecision): string {
  return `${file}:${start}-${end}`;
}

/** Per variable: thread, entry function, nested function, access and decisions. */
export function variableViews(model: SharedModel): VariableView[] {
  const flag = flagger(model);
  const siteKey = (use: Use): string => `${use.variable},${use.thread},${placeKey(use)}`;
  const decisionUses = groupBy(model.decisionUses, siteKey);
  const siteOf = (uses: Use[]): SiteAccess => ({
    file: uses[0].file,
    line: uses[0].line,
    kind: directionOf(uses),
    decisions: distinct(
      (decisionUses.get(siteKey(uses[0])) ?? []).map(({ decision }) =>
        decisionName(model.decisions[decision]),
      ),
    ),
  });
  const accessOf = ([thread, uses]: [number, Use[]]): ThreadAccess => ({
    thread: model.threads[thread].id,
    kind: flag(uses),
    entry: model.threads[thread].entry,
    functions: [...groupBy(uses, (use) => use.function)].map(([name, inFunction]) => ({
      name,
      sites: [...groupBy(inFunction, placeKey).values()].map(siteOf).sort((a, b) => a.line - b.line),
    })),
  });
  const byVariable = groupBy(model.uses, ({ variable }) => variable);
  return model.variables
    .map(({ name, type }, index) => ({
      name,
      type,
      accesses: [...groupBy(byVariable.get(index) ?? [], ({ thread }) => thread)]
        .map(accessOf)
        .sort((a, b) => byText(a.entry, b.entry) || byText(a.thread, b.thread)),
      components: componentAccesses(model, byVariable.get(index) ?? [], flag),
    }))
    .sort(byName);
}

/** Threads of one entry function that do exactly the same to a variable need one row between them. */
export function alikeAccesses({ accesses }: VariableView): ThreadAccess[][] {
  return [
    ...groupBy(accesses, ({ entry, kind, functions }) => JSON.stringify([entry, kind, functions])).values(),
  ];
}
