import { setImmediate as pause } from 'node:timers/promises';
import { createPool } from 'generic-pool';
import { inWaves, scale, timed } from './timed.mjs';

const factory = {
  create: () => pause({ uses: 0 }),
  destroy: () => pause(),
  validate: async (connection) => connection.uses < 50,
};
const pool = createPool(factory, { min: 2, max: 8, testOnBorrow: true });
let queries = 0;
async function query(connection) {
  await pause();
  connection.uses++;
  queries++;
}
await timed(async () => {
  await inWaves(50_000 * scale, 50, () => pool.use(query));
  await pool.drain();
  await pool.clear();
  return queries;
});
