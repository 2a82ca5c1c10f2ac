import './styles/theme.css';
import './styles/parts.css';
import './styles/page.css';
import './styles/tables.css';
import './styles/function.css';
import './styles/charts.css';
import { type HostMessage, isHostMessage } from '../src/report/page/protocol';
import { embeddedLines, sentLines } from './data-lines';
import { h } from './dom';
import { editor } from './host';
import { Page } from './page';
import { Report } from './report';

const root = document.body.appendChild(h('div.page', {}, h('p.empty', {}, 'Reading the profile…')));
let page: Page | undefined;
/** What the editor asked for before it sent the profile. */
const waiting: HostMessage[] = [];

function receive(message: HostMessage): void {
  if (message.type === 'show') {
    const report = new Report(sentLines(message));
    page = new Page(root, report, editor?.getState()?.section, page);
    waiting.splice(0).forEach(receive);
  } else if (!page) waiting.push(message);
  else if (message.type === 'cursor') page.followCursor(message.file, message.offset);
  else if (message.type === 'showPath') page.showPath(message);
  else page.showSection(message.section);
}

if (editor) {
  addEventListener('message', ({ data }) => isHostMessage(data) && receive(data));
  editor.postMessage({ type: 'ready' });
} else {
  const data = document.getElementById('report-data')!;
  page = new Page(root, new Report(embeddedLines(data.textContent)), location.hash.slice(1));
  addEventListener('hashchange', () => page!.showSection(location.hash.slice(1)));
}

addEventListener('keydown', (event) => {
  const search = root.querySelector<HTMLElement>('.panel:not([hidden]) input[type=search]');
  if (event.key !== '/' || !search || event.target instanceof HTMLInputElement) return;
  event.preventDefault();
  search.focus();
});
