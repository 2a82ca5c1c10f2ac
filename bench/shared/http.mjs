import { once } from 'node:events';
import { Agent, createServer, get } from 'node:http';
import { json } from 'node:stream/consumers';
import { inWaves, scale, timed } from './timed.mjs';

const sessions = new Map();
async function handle(request, response) {
  if (!sessions.has(request.url)) sessions.set(request.url, { visits: 0 });
  const session = sessions.get(request.url);
  session.visits++;
  response.end(JSON.stringify(session));
}
const server = createServer(handle).listen(0, '127.0.0.1');
await once(server, 'listening');
const agent = new Agent({ keepAlive: true });
let visits = 0;
async function visit(number) {
  const [response] = await once(
    get({ host: '127.0.0.1', port: server.address().port, path: `/${number % 100}`, agent }),
    'response',
  );
  const session = await json(response);
  visits += session.visits;
}
await timed(async () => (await inWaves(5000 * scale, 20, visit), visits));
agent.destroy();
server.close();
