import './styles/theme.css';
import './styles/parts.css';
import './styles/page.css';
import './styles/tables.css';
import './styles/function.css';
import './styles/charts.css';
import { type HostMessage, isHostMessage } from '../src/report/page/protocol';
import { h } from './dom';
import { editor } from './host';
import { Page } from './page';
import { Report } from './report';

const root = document.body.appendChild(h('div.page', {}, h('p.empty', {}, 'Reading the profile…')));
let page: Page | undefined;
/** What the editor asked for before it sent the profile. */
const waiting: HostMessage[] = [];

function unpacked(part: Uint8Array): Promise<string> {
  return new Response(
    new Response(part as BodyInit).body!.pipeThrough(new DecompressionStream('gzip')),
  ).text();
}

async function receive(message: HostMessage): Promise<void> {
  if (message.type === 'show') {
    const report = new Report(await Promise.all(message.parts.map(unpacked)));
    page = new Page(root, report, editor?.getState()?.section, page);
    for (const each of waiting.splice(0)) await receive(each);
  } else if (!page) waiting.push(message);
  else if (message.type === 'cursor') page.followCursor(message.file, message.offset);
  else if (message.type === 'showPath') page.showPath(message);
  else page.showSection(message.section);
}

if (editor) {
  // One at a time: a message may point into the profile that is still being unpacked.
  let received = Promise.resolve();
  addEventListener('message', ({ data }) => {
    if (isHostMessage(data)) received = received.then(() => receive(data)).catch(reportError);
  });
  editor.postMessage({ type: 'ready' });
} else {
  const data = document.getElementById('report-data')!;
  page = new Page(root, new Report([data.textContent]), location.hash.slice(1));
  addEventListener('hashchange', () => page!.showSection(location.hash.slice(1)));
}

addEventListener('keydown', (event) => {
  const search = root.querySelector<HTMLElement>('.panel:not([hidden]) input[type=search]');
  if (event.key !== '/' || !search || event.target instanceof HTMLInputElement) return;
  event.preventDefault();
  search.focus();
});
