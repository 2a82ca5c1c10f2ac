import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { globSync } from 'tinyglobby';

/** Changes whenever the probes or the graphs may change, so that no cache outlives its engine. */
export function engineHash() {
  const hash = createHash('sha1');
  for (const file of globSync('src/{graph,syntax,runtime,instrument}/**').sort())
    hash.update(readFileSync(file));
  return hash.digest('hex').slice(0, 8);
}
