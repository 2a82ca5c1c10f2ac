import { h } from '../dom';

/** A row of buttons of which one is pressed. The first is chosen at once. */
export function switchButtons(label: string, choices: [title: string, choose: () => void][]): HTMLElement {
  const press = (chosen: number): void => {
    buttons.forEach((button, index) => button.setAttribute('aria-pressed', String(index === chosen)));
    choices[chosen][1]();
  };
  const buttons = choices.map(([title], index) => h('button.plain', { click: () => press(index) }, title));
  press(0);
  return h('div.switch', { role: 'group', 'aria-label': label }, buttons);
}
