import { once } from 'node:events';
import { createServer, request, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { handleOrder } from './orders';

export const include = ['orders.ts'];

// This file and orders.ts load afresh for each input, so every request meets a full stock.
let server: Server;

export async function setup(): Promise<void> {
  server = createServer(handleOrder).listen(0, '127.0.0.1');
  await once(server, 'listening');
}

export async function run(method: string, body?: string): Promise<object> {
  const { port } = server.address() as AddressInfo;
  const sent = request({ host: '127.0.0.1', port, method, agent: false }).end(body);
  const [response] = await once(sent, 'response');
  return { status: response.statusCode, body: await json(response) };
}

export async function teardown(): Promise<void> {
  await once(server.close(), 'close');
}

const order = (item: string, quantity: number): string[] => ['POST', JSON.stringify({ item, quantity })];
const refused = (status: number, error: string): object => ({ status, body: { error } });

export const sets = {
  good: [
    { name: 'one tea', args: order('tea', 1), expect: { status: 201, body: { left: 11 } } },
    { name: 'all the tea', args: order('tea', 12), expect: { status: 201, body: { left: 0 } } },
    { name: 'two coffees', args: order('coffee', 2), expect: { status: 201, body: { left: 1 } } },
  ],
  bad: [
    { name: 'wrong method', args: ['GET'], expect: refused(405, 'use POST') },
    { name: 'broken body', args: ['POST', '{"item":'], expect: refused(400, 'not JSON') },
    { name: 'unknown item', args: order('cocoa', 1), expect: refused(404, 'no such item') },
    { name: 'too much coffee', args: order('coffee', 4), expect: refused(409, 'not enough in stock') },
  ],
};
