/** ArchViMP's groupings: threads into logical components, variables into logical data. */
import type { SharedDecision, SharedModel, Use } from '../../profile/shared/model';
import { groupBy } from '../../common/group-by';
import {
  byName,
  type ComponentAccess,
  componentAccesses,
  type Direction,
  directionOf,
  distinct,
  flagger,
} from './flags';
import { decisionName } from './variables';

export interface Architecture {
  components: LogicalComponent[];
  /** What a component touches: a variable, or a struct as one element. */
  elements: DataElement[];
  accessGroups: (DataGroup & { kind: Direction })[];
  functionGroups: DataGroup[];
  decisions: (DataGroup & SharedDecision)[];
  types: { name: string; members: string[] }[];
}

export interface LogicalComponent {
  name: string;
  threads: string[];
}

export interface DataGroup {
  name: string;
  /** The names of variables; in an access group, of elements. */
  members: string[];
  accesses: ComponentAccess[];
}

export interface DataElement extends DataGroup {
  isStruct: boolean;
}

const GROUP_PREFIXES: Record<Direction, string> = { read: 'Input', write: 'Output', process: 'Process' };

export function architectureOf(model: SharedModel): Architecture {
  const flag = flagger(model);
  const nameOf = ({ variable }: Use): string => model.variables[variable].name;
  const groupOf = (name: string, uses: Use[]): DataGroup => ({
    name,
    members: distinct(uses.map(nameOf)),
    accesses: componentAccesses(model, uses, directionOf),
  });

  const usesByElement = groupBy(model.uses, (use) => elementName(nameOf(use)));
  const elements = [...groupBy(model.variables, ({ name }) => elementName(name))].map(
    ([name, variables]) => ({
      name,
      members: distinct(variables.map((variable) => variable.name)),
      isStruct: variables.some((variable) => variable.name !== name),
      accesses: componentAccesses(model, usesByElement.get(name) ?? [], flag),
    }),
  );
  const entries = new Set(model.threads.map(({ entry }) => entry));
  const nestedUses = model.uses.filter((use) => !entries.has(use.function));
  return {
    components: [...groupBy(model.threads, ({ entry }) => entry)]
      .map(([name, threads]) => ({ name, threads: distinct(threads.map(({ id }) => id)) }))
      .sort(byName),
    elements: elements.sort(byName),
    accessGroups: accessGroupsOf(elements),
    functionGroups: [...groupBy(nestedUses, (use) => use.function)]
      .map(([name, uses]) => groupOf(name, uses))
      .sort(byName),
    decisions: [...groupBy(model.decisionUses, ({ decision }) => model.decisions[decision])]
      .map(([decision, uses]) => ({ ...decision, ...groupOf(decisionName(decision), uses) }))
      .sort(byName),
    types: [...groupBy(model.variables, ({ type }) => type)]
      .map(([name, variables]) => ({ name, members: distinct(variables.map((variable) => variable.name)) }))
      .sort(byName),
  };
}

/** A name may end in ` @file:line` to make it unique; the dots in that part mark no struct. */
function elementName(variable: string): string {
  const [name, place] = variable.split(' @');
  const struct = name.slice(0, 1) + name.slice(1).split('.')[0];
  return struct === name && place ? variable : struct;
}

/** Components whose sets of one kind are equal share a group. */
function accessGroupsOf(elements: DataElement[]): Architecture['accessGroups'] {
  const touches = elements.flatMap(({ name, accesses }) => accesses.map((access) => ({ name, ...access })));
  const sets = [...groupBy(touches, ({ direction, component }) => `${direction} ${component}`).values()].map(
    (own) => ({
      members: own.map(({ name }) => name),
      access: {
        component: own[0].component,
        kind: own.every(({ kind }) => kind === 'condition-only') ? own[0].kind : own[0].direction,
        direction: own[0].direction,
      },
    }),
  );
  return [...groupBy(sets, ({ access, members }) => JSON.stringify([access.direction, members])).values()]
    .map((equal) => {
      const [{ members, access }] = equal;
      const components = distinct(equal.map((set) => set.access.component));
      return {
        name: `${GROUP_PREFIXES[access.direction]}_${components.join('-')}`,
        kind: access.direction,
        members,
        accesses: components.map((name) => equal.find((set) => set.access.component === name)!.access),
      };
    })
    .sort(byName);
}
