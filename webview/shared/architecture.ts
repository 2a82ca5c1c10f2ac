import { ACCESS_WORDS, type AccessKind } from '../../src/analysis/shared/flags';
import { groupBy } from '../../src/common/group-by';
import { type Child, fill, h } from '../dom';
import { link, type Matcher, searchBox } from '../parts/controls';
import { Diagram, type DiagramState } from './diagram';
import { flagIcon, STEREOTYPES } from './notation';
import { type Box, GROUPINGS, type Scene, sceneOf } from './scene';
import type { SharedContext } from './section';
import { switchButtons } from './switch';
import { variableDetails } from './variables';

export function architectureView(context: SharedContext): HTMLElement {
  const { state } = context;
  const view: DiagramState = {
    opened: new Set(),
    hazardous: new Set(state.hazards.map(({ variable }) => variable)),
  };
  const details = h('aside.card.details', { 'aria-live': 'polite' });
  let scene: Scene;
  let matches: Matcher | undefined;

  const draw = (): void => {
    const { focus } = view;
    const isLeft = scene.left.some(({ id }) => id === focus?.id);
    const isLinked = (box: Box): number => Number(isLeft && box.links.some(({ to }) => to === focus!.id));
    // What a chosen component touches comes to the top, where it can be seen without scrolling.
    const right = matching(scene.right, matches).sort((a, b) => isLinked(b) - isLinked(a));
    diagram.draw({ ...scene, right }, view);
    fill(
      details,
      focus
        ? [link('Show all', () => choose(undefined)), detailsOf(context, focus, choose)]
        : legend(right.length === 0),
    );
  };
  const choose = (box: Box | undefined): void => {
    // The first click on a box opens it, and the next closes it.
    const closes = box?.id === view.focus?.id;
    if (box && closes) view.opened.delete(box.id);
    else if (box) view.opened.add(box.id);
    view.focus = closes ? undefined : box;
    draw();
    if (scene.left.includes(box!)) diagram.scrollToTop();
  };
  const diagram = new Diagram(choose);
  const groupings = switchButtons(
    'Group data by',
    GROUPINGS.map((grouping) => [
      grouping,
      () => {
        scene = sceneOf(state, grouping);
        view.focus = undefined;
        draw();
        diagram.scrollToTop();
      },
    ]),
  );
  const search = searchBox('Find a variable or group', (matcher) => {
    matches = matcher;
    draw();
  });
  return h(
    'div',
    {},
    h('div.toolbar', {}, groupings, search),
    h('div.architecture', {}, diagram.element, details),
  );
}

/** The boxes that match, or hold something that does, each with only those members. */
function matching(boxes: Box[], matches: Matcher | undefined): Box[] {
  return boxes.flatMap((box) => {
    if (!matches || matches(box.name)) return [box];
    const members = matching(box.members, matches);
    return members.length > 0 ? [{ ...box, members }] : [];
  });
}

function legend(isEmpty: boolean): Child {
  const meanings: Record<AccessKind, string> = {
    read: 'the data flows to the component',
    write: 'the component writes the data',
    process: 'it reads and writes',
    'condition-only': 'only in decisions; a dashed line',
  };
  return [
    h(
      'p',
      {},
      isEmpty
        ? 'There is no data of this kind.'
        : 'Click a box to open it and to pick out its lines. A variable shows its source lines here.',
    ),
    Object.entries(meanings).map(([kind, meaning]) =>
      h(
        'p.flag',
        {},
        flagIcon(kind as AccessKind),
        h('b', {}, ACCESS_WORDS[kind as AccessKind]),
        `: ${meaning}`,
      ),
    ),
  ];
}

function detailsOf(context: SharedContext, box: Box, choose: (box: Box) => void): Child {
  const { state, placeLink } = context;
  const place =
    box.place && box.place.line > 0 && h('p', {}, 'The decision begins at ', placeLink(box.place));
  if (box.kind === 'variable')
    return [
      place,
      variableDetails(
        context,
        state.variables.find(({ name }) => name === box.name)!,
      ),
    ];
  const heading = h('h3', {}, box.name, ' ', h('span.badge', {}, STEREOTYPES[box.kind]));
  const byFlag = (entries: { kind: AccessKind; label: Child }[]): Child =>
    [...groupBy(entries, ({ kind }) => kind)].map(([kind, own]) =>
      h(
        'div.access',
        {},
        h('div.flag', {}, flagIcon(kind), h('b', {}, ACCESS_WORDS[kind])),
        own.map(({ label }) => h('div.site', {}, label)),
      ),
    );
  const variableLink = (name: string): Child =>
    link(name, () =>
      choose({ id: `\n${name}`, kind: 'variable', name, members: [], links: [], variables: [name] }),
    );
  if (box.kind === 'type')
    return [heading, box.variables.map((name) => h('div.site', {}, variableLink(name)))];
  if (box.kind === 'data') {
    return [
      heading,
      place,
      byFlag(box.links.map(({ kind, to }) => ({ kind: kind!, label: to.slice(to.indexOf(' ') + 1) }))),
    ];
  }
  const touched = state.variables.flatMap(({ name, accesses, components }) => {
    const own =
      box.kind === 'component'
        ? components.find(({ component }) => component === box.name)
        : accesses.find(({ thread }) => thread === box.name);
    return own ? [{ kind: own.kind, label: variableLink(name) }] : [];
  });
  return [heading, byFlag(touched)];
}
