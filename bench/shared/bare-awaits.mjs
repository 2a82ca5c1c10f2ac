// The worst case: nothing but calls, awaits and shared accesses.
import { inWaves, scale, timed } from './timed.mjs';

const accounts = Array.from({ length: 10 }, () => ({ balance: 0 }));
let tail = Promise.resolve();
const exclusive = (work) => (tail = tail.then(work));
async function deposit(number) {
  const account = accounts[number % accounts.length];
  await exclusive(async () => {
    const { balance } = account;
    await null;
    account.balance = balance + 1;
  });
}
await timed(async () => (await inWaves(500_000 * scale, 100, deposit), accounts[0].balance));
