// Where the axioms rank a seeded fault.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { printTable, ROOT, workFolder } from './support.mjs';

const { axioms } = createRequire(import.meta.url)(join(ROOT, 'dist/api.cjs'));
const cwd = workFolder('axioms');
cpSync(join(ROOT, 'test/inputs/axioms/fixtures/ring'), cwd, { recursive: true });
cpSync(join(ROOT, 'examples/axioms'), cwd, { recursive: true });

// Each type with the repair of its own fault, and then faults as pairs of right and wrong text.
const TYPES = [
  {
    file: 'adt.axioms',
    module: 'adt.cjs',
    repair: ['at = 0;', 'at -= this.slots.length;'],
    faults: [
      ['at -= this.slots.length;', 'at = 0;'],
      ['if (this.isFull()) return;', 'if (this.isFull()) return void this.count--;'],
      ['if (this.isEmpty()) return;', 'if (this.isEmpty()) return void this.count--;'],
      ['(this.head + 1) %', '(this.head + 2) %'],
      ['position >= this.count', 'position > this.count'],
      ['(this.head + position) % this.slots.length', 'this.head + position'],
      ['this.head + this.count;', 'this.count;'],
    ],
  },
  {
    file: 'sorted-set.axioms',
    module: 'sorted-set.ts',
    repair: ['this.items.pop()', 'this.items.shift()'],
    faults: [
      ['this.items.shift()', 'this.items.pop()'],
      ['splice(place, 1)', 'splice(place, 2)'],
      ['place < 0 ? this.items.length : place', 'place < 0 ? 0 : place'],
      ['if (this.items[place] !== item) return;', 'if (place === this.items.length) return;'],
      ['if (this.items[place] !== item) this', 'if (place > 0 || this.items[place] !== item) this'],
      ['return this.items[0];', 'return this.items.at(-1)!;'],
    ],
  },
];

/** Ties count at their worst. */
function rankOf(suspects, line) {
  const score = suspects.find((suspect) => suspect.line === line)?.score;
  return score === undefined ? Infinity : suspects.filter((suspect) => suspect.score >= score).length;
}

const rows = [];
for (const { file, module, repair, faults } of TYPES) {
  const right = readFileSync(join(cwd, module), 'utf8').replace(...repair);
  for (const [from, to] of faults) {
    writeFileSync(join(cwd, module), right.replace(from, to));
    const line = right.slice(0, right.indexOf(from)).split('\n').length;
    const result = await axioms({ cwd, file, module });
    const ranks = result.axioms.flatMap(({ failures, suspects }) =>
      failures > 0 ? rankOf(suspects, line) : [],
    );
    rows.push([
      `${module}:${line}`,
      `\`${to.replaceAll('|', '\\|')}\``,
      rankOf(result.suspects, line),
      ranks.join(', '),
    ]);
  }
}
printTable([['Line', 'Fault', 'Rank, all axioms', 'Rank, by failing axiom'], ...rows]);
console.log(`\nIn the top 5 over all axioms: ${rows.filter((row) => row[2] <= 5).length} of ${rows.length}`);
