import { type SharedState, sharedStateOf } from '../../src/analysis/shared/summary';
import { counted } from '../../src/analysis/words';
import type { SharedModel } from '../../src/profile/shared/model';
import { fill, h } from '../dom';
import type { Section, SectionContext } from '../section';
import { architectureView } from './architecture';
import { hazardsView } from './hazards';
import './shared.css';
import { switchButtons } from './switch';
import { variablesView } from './variables';

export interface SharedContext {
  state: SharedState;
  placeLink: SectionContext['placeLink'];
}

export function sharedSection({ details, placeLink }: SectionContext): Section | undefined {
  if (!details.shared) return undefined;
  const render = (container: HTMLElement): void => {
    const state = sharedStateOf(details.shared as SharedModel);
    const { hazards, variables, threads, components, source } = state;
    const views: [string, (context: SharedContext) => HTMLElement][] = [
      ['Architecture', architectureView],
      ['Variables', variablesView],
    ];
    if (hazards.length > 0) views.unshift([`Hazards (${hazards.length})`, hazardsView]);
    const body = h('div');
    const verdict =
      hazards.length > 0
        ? `${counted(hazards.length, 'hazard')}. `
        : source === 'program'
          ? 'No hazard in this run. '
          : '';
    const summary = `${counted(variables.length, 'shared variable')}, ${counted(threads.length, 'thread')} in ${counted(components.length, 'logical component')}.`;
    const switcher = switchButtons(
      'View',
      views.map(([title, view]) => [title, () => fill(body, view({ state, placeLink }))]),
    );
    fill(
      container,
      h('div.shared', {}, h('div.toolbar', {}, switcher, h('p.verdict', {}, verdict + summary)), body),
    );
  };
  return { id: 'shared', title: 'Shared state', render };
}
