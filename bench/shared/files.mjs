import { readFile } from 'node:fs/promises';
import { inWaves, scale, timed } from './timed.mjs';

const counts = new Map();
async function countWords() {
  const text = await readFile(new URL(import.meta.url), 'utf8');
  for (const word of text.split(/\W+/)) counts.set(word, (counts.get(word) ?? 0) + 1);
}
await timed(async () => (await inWaves(5000 * scale, 20, countWords), counts.size));
