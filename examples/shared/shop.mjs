// Three customers order at once, and there are two lamps. Run it with: path-spectra shared shop.mjs
import { setTimeout as sleep } from 'node:timers/promises';

const stock = new Map([['lamp', 2]]);
const till = { takings: 0, orders: 0 };
const shipments = [];
let isOpen = true;

async function charge(price) {
  await sleep(5);
  return price;
}

async function order(customer, item) {
  if (stock.get(item) === 0) return `${customer}: sold out`;
  till.takings += await charge(30);
  stock.set(item, stock.get(item) - 1);
  // Safe: nothing waits between this read and its write.
  till.orders++;
  shipments.push(customer);
  return `${customer}: one ${item}`;
}

async function ship() {
  while (isOpen || shipments.length > 0) {
    await sleep(1);
    shipments.shift();
  }
}

const shipping = ship();
console.log(await Promise.all([order('Ann', 'lamp'), order('Bob', 'lamp'), order('Cy', 'lamp')]));
isOpen = false;
await shipping;
console.log(`${till.orders} orders, ${till.takings} in the till, ${stock.get('lamp')} lamps left`);
