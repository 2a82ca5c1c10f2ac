import type { IncomingMessage, ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';

interface Order {
  item: string;
  quantity: number;
}

const stock = new Map([
  ['tea', 12],
  ['coffee', 3],
]);

function reply(response: ServerResponse, status: number, body: object): void {
  response.writeHead(status, { 'content-type': 'application/json' });
  response.end(JSON.stringify(body));
}

export async function handleOrder(request: IncomingMessage, response: ServerResponse): Promise<void> {
  if (request.method !== 'POST') return reply(response, 405, { error: 'use POST' });
  let order: Order;
  try {
    order = (await json(request)) as Order;
  } catch {
    return reply(response, 400, { error: 'not JSON' });
  }
  const available = stock.get(order.item);
  if (available === undefined) return reply(response, 404, { error: 'no such item' });
  if (order.quantity > available) return reply(response, 409, { error: 'not enough in stock' });
  stock.set(order.item, available - order.quantity);
  reply(response, 201, { left: available - order.quantity });
}
