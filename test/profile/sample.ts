import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { cli } from '../support';

/** Has every kind of decision, some of them half taken, and functions that never run. */
export const SHOP = `function price(items, member) {
  let total = 0;
  for (const item of items) {
    if (item < 0) break;
    total += item > 10 ? item - 1 : item;
  }
  if (member && total > 5) {
    total -= 2;
  } else if (total > 1000 || total < 0) {
    throw new Error('odd');
  }
  return total;
}
function kind(code) {
  switch (code) {
    case 'a':
    case 'b':
      return 'letter';
    case 'c':
      return 'never';
  }
  let parsed;
  try {
    parsed = JSON.parse(code);
  } catch {
    return 'broken';
  }
  return parsed?.name ?? 'nameless';
}
const unused = () => 'never';
const twice = (f) => (x) => f(f(x));
class Cart {
  size() {
    let turns = 0;
    do turns++;
    while (turns < 3);
    return turns;
  }
  empty() {
    return [1].map((x) => x);
  }
}
price([1, 20, 3], true);
price([-1], false);
['a', 'b', 'b', '{', 'null', '{"name":"n"}'].forEach(kind);
twice((x) => x + 1)(1);
new Cart().size();
`;

export function succeed(dir, args, options = {}) {
  const result = cli(dir, args, options);
  if (result.status !== 0)
    throw new Error(`${args.join(' ')} exited with ${result.status}: ${result.stderr}`);
  return result;
}

/** Each file's counts by place, from the JSON reporter. */
export function countsOf(dir, ...args) {
  succeed(dir, ['coverage', '--reporter', 'json', '--out', 'counts', ...args]);
  const data = JSON.parse(readFileSync(join(dir, 'counts/coverage-final.json'), 'utf8'));
  const byPlace = (map, counts, place) =>
    Object.keys(map)
      .map((id) => `${place(map[id])} = ${counts[id]}`)
      .sort();
  const at = ({ start }) => `${start.line}:${start.column}`;
  return Object.fromEntries(
    Object.entries<any>(data).map(([path, file]) => [
      path.slice(dir.length + 1),
      {
        statements: byPlace(file.statementMap, file.s, at),
        functions: byPlace(file.fnMap, file.f, ({ loc }) => loc.start.line),
        branches: byPlace(file.branchMap, file.b, ({ type, loc }) => `${type} ${at(loc)}`),
      },
    ]),
  );
}
