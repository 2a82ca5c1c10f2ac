/** What the diagram shows: two columns of boxes that open into their members, and the lines between them. */
import type { DataGroup } from '../../src/analysis/shared/architecture';
import type { AccessKind, ComponentAccess, Direction } from '../../src/analysis/shared/flags';
import type { SharedState } from '../../src/analysis/shared/summary';
import { counted } from '../../src/analysis/words';
import type { BoxKind } from './notation';

export interface Box {
  /** Unique, and the same from one drawing to the next. */
  id: string;
  kind: BoxKind;
  name: string;
  /** Such as `12 variables`. */
  size?: string;
  members: Box[];
  /** To boxes of the other column. */
  links: Link[];
  /** The variables that it is or holds. */
  variables: string[];
  /** For a logical decision. */
  place?: { file: string; line: number };
}

export interface Link {
  to: string;
  style: 'access' | 'decision' | 'type';
  kind?: AccessKind;
  direction?: Direction;
}

export interface Scene {
  left: Box[];
  right: Box[];
}

export const GROUPINGS = ['Access groups', 'Structs', 'Functions', 'Decisions', 'Data types'] as const;
export type Grouping = (typeof GROUPINGS)[number];

const componentId = (name: string): string => `component ${name}`;

export function sceneOf(state: SharedState, grouping: Grouping): Scene {
  const linksOf = (accesses: ComponentAccess[], style: Link['style'] = 'access'): Link[] =>
    accesses.map(({ component, kind, direction }) => ({
      to: componentId(component),
      style,
      kind,
      direction,
    }));
  const variables = new Map(state.variables.map((variable) => [variable.name, variable]));
  const variableBox = (
    owner: string,
    name: string,
    links = linksOf(variables.get(name)!.components),
  ): Box => ({
    id: `${owner}\n${name}`,
    kind: 'variable',
    name,
    members: [],
    links,
    variables: [name],
  });
  const dataBox = (
    owner: string,
    group: DataGroup,
    member: (owner: string, name: string) => Box,
    style?: Link['style'],
  ): Box => {
    const id = `${owner}\n${group.name}`;
    const members = group.members.map((name) => member(id, name));
    const held = members.flatMap((box) => box.variables);
    return {
      id,
      kind: 'data',
      name: group.name,
      size: counted(held.length, 'variable'),
      members,
      links: linksOf(group.accesses, style),
      variables: held,
    };
  };
  const plainMember = (owner: string, name: string): Box => variableBox(owner, name);
  const elements = new Map(state.elements.map((element) => [element.name, element]));
  const elementBox = (owner: string, name: string): Box => {
    const element = elements.get(name)!;
    return element.isStruct ? dataBox(owner, element, plainMember) : variableBox(owner, name);
  };

  if (grouping === 'Data types') {
    const typeId = (name: string): string => `type ${name}`;
    return {
      left: state.types.map(({ name, members }) => ({
        id: typeId(name),
        kind: 'type',
        name,
        size: counted(members.length, 'variable'),
        members: [],
        links: [],
        variables: members,
      })),
      right: state.types.flatMap(({ name, members }) =>
        members.map((member) => variableBox('', member, [{ to: typeId(name), style: 'type' }])),
      ),
    };
  }
  const isMain = new Set(state.threads.flatMap((thread) => (thread.isMain ? thread.id : [])));
  const left = state.components.map(({ name, threads }): Box => ({
    id: componentId(name),
    kind: 'component',
    name,
    size: counted(threads.length, 'thread'),
    members: threads.map((id) => ({
      id: `thread ${id}`,
      kind: isMain.has(id) ? 'main-thread' : 'thread',
      name: id,
      members: [],
      links: [],
      variables: [],
    })),
    links: [],
    variables: [],
  }));
  const decisionBox = (decision: SharedState['decisions'][number]): Box => {
    const box = dataBox('', decision, plainMember, 'decision');
    const place = { file: decision.file, line: decision.start };
    return box.members.length > 1
      ? { ...box, place }
      : { ...box.members[0], links: box.links, size: `${decision.start}-${decision.end}`, place };
  };
  const right = {
    'Access groups': () => state.accessGroups.map((group) => dataBox('', group, elementBox)),
    Structs: () => state.elements.map(({ name }) => elementBox('', name)),
    Functions: () => state.functionGroups.map((group) => dataBox('', group, plainMember)),
    Decisions: () => state.decisions.map(decisionBox),
  }[grouping]();
  return { left, right: nearTheirComponents(right, left) };
}

/** Lines cross least when each box stands at about the height of its components. */
function nearTheirComponents(boxes: Box[], components: Box[]): Box[] {
  const ranks = new Map(components.map(({ id }, index) => [id, index]));
  const height = ({ links }: Box): number =>
    links.length === 0
      ? components.length
      : links.reduce((sum, { to }) => sum + ranks.get(to)!, 0) / links.length;
  return boxes.toSorted((a, b) => height(a) - height(b));
}
