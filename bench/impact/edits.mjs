// Seeded edits of a suite's source. They lie in code that the suite ran, since others would select nothing.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseSync, visitorKeys } from 'oxc-parser';

const OPPOSITES = ['+ -', '< <=', '> >=', '=== !==', '== !=', '&& ||'].map((pair) => pair.split(' '));
const SWAPS = Object.fromEntries([...OPPOSITES, ...OPPOSITES.map((pair) => pair.toReversed()), ['*', '/']]);

export function seeded(seed) {
  let state = seed;
  return (items) =>
    items[Math.floor(((state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32) * items.length)];
}

function* nodesOf(node, parents = []) {
  yield [node, parents];
  for (const key of visitorKeys[node.type] ?? []) {
    if (/^(type|return)(Annotation|Type|Parameters|Arguments)$/.test(key)) continue;
    for (const kid of [node[key]].flat())
      if (kid && !/^TS(Interface|TypeAlias)/.test(kid.type)) yield* nodesOf(kid, [node, ...parents]);
  }
}

/** The edits that one node allows, as `[kind, start, end, text]`. The casts keep type checkers content. */
function* editsAt(node, parents, source, isTyped) {
  const { type, start, end } = node;
  const [parent] = parents;
  const loose = (code) => (isTyped ? `(${code} as any)` : `(${code})`);
  const inFunction = parents.some((each) => each.type.includes('Function'));
  if (type === 'Literal' && /^(number|string|boolean)$/.test(typeof node.value)) {
    const isName =
      parent.key === node ||
      parent.source === node ||
      parent.directive ||
      parent.callee?.name === 'require' ||
      parent.type === 'TSEnumMember';
    const value =
      typeof node.value === 'boolean' ? !node.value : node.value + (typeof node.value === 'number' ? 1 : 'x');
    if (!isName) yield [inFunction ? 'literal' : 'module constant', start, end, loose(JSON.stringify(value))];
  }
  if (type === 'FunctionDeclaration' && parent.type === 'Program') {
    yield ['added function', end, end, '\nfunction seededSpare() { return 1; }'];
    if (!isTyped) yield ['deleted function', start, end, ''];
  }
  if (type === 'MethodDefinition' && node.kind === 'method' && node.value.body && !isTyped)
    yield ['deleted function', start, end, ''];
  if (type === 'ClassBody') {
    yield ['added field', start + 1, start + 1, ' seededField = 1;'];
    if (!source.slice(start, end).includes('toString'))
      yield ['override', end - 1, end - 1, "toString() { return 'seeded'; }"];
  }
  if (type === 'ExpressionStatement' && node.expression.right?.type === 'FunctionExpression' && !inFunction)
    yield ['deleted function', start, end, ';'];
  if (!inFunction) return;
  if (type === 'IfStatement' || type === 'ConditionalExpression') {
    yield ['condition', node.test.start, node.test.end, `!(${source.slice(node.test.start, node.test.end)})`];
  }
  if (node.operator in SWAPS && /^(Binary|Logical)/.test(type)) {
    const [left, right] = [node.left, node.right].map((side) =>
      loose(`(${source.slice(side.start, side.end)})`),
    );
    yield [
      'operator',
      start,
      end,
      `${isTyped ? left : source.slice(node.left.start, node.left.end)} ${SWAPS[node.operator]} ${right}`,
    ];
  }
  if (type === 'ExpressionStatement' && !node.directive && node.expression.callee?.type !== 'Super')
    yield ['deleted statement', start, end, ';'];
  if (type === 'ReturnStatement' && parent.type === 'BlockStatement') {
    yield ['added statement', start, start, "if (Date.now() > 0) throw new Error('seeded');\n"];
    yield ['harmless statement', start, start, 'if (Date.now() < 0) throw new Error();\n'];
    yield ['comment', start, start, '/* Seeded. */ '];
  }
}

/** True if the suite ran the smallest statement around an offset, or there is none. */
function coverageOf(profile, fileIndex, pathsOf) {
  const { units } = profile.files[fileIndex];
  const ran = new Set();
  for (const { file, unit, number } of profile.paths) {
    if (file === fileIndex)
      for (const index of pathsOf(units[unit]).decode(number).statements)
        ran.add(units[unit].statements[index]);
  }
  const statements = units
    .flatMap((unit) => unit.statements)
    .sort((a, b) => a.end - a.start - (b.end - b.start));
  const isUsed = profile.paths.some(({ file, unit }) => file === fileIndex && unit > 0);
  return (offset) => {
    const around = statements.find(({ start, end }) => start <= offset && offset < end);
    return around ? ran.has(around) : isUsed;
  };
}

/** The first `count` different edits of the seed's series that takes the kinds in turn. */
export function seededEdits(dir, profile, pathsOf, count, seed) {
  const byKind = new Map();
  const offer = (kind, edit) => (byKind.get(kind) ?? byKind.set(kind, []).get(kind)).push({ kind, ...edit });
  const byPath = [...profile.files.keys()].sort((a, b) =>
    profile.files[a].path.localeCompare(profile.files[b].path),
  );
  for (const index of byPath) {
    const { path: file, source } = profile.files[index];
    if (!profile.paths.some((each) => each.file === index)) continue;
    const wasRun = coverageOf(profile, index, pathsOf);
    for (const [node, parents] of nodesOf(parseSync(file, source).program)) {
      for (const [kind, start, end, text] of editsAt(node, parents, source, file.endsWith('.ts'))) {
        if (wasRun(start)) offer(kind, { file, start, end, text });
      }
    }
  }
  const { files, reads } = profile.details.surroundings;
  const testFiles = new Set(profile.inputs.flatMap(({ file }) => file ?? []));
  const dataFiles = new Set(
    Object.values(reads)
      .flat()
      .filter((file) => /(?<!package|config)\.json$/.test(file) && files[file] !== 'absent'),
  );
  for (const [kind, paths, pattern] of [
    ['test file', testFiles, /(?<=[(,] ?)\d+(?=\))/g],
    ['data file', dataFiles, /(?<=": ?"\w*)\d(?=\w*")/g],
  ]) {
    for (const file of [...paths].sort()) {
      const matches = [...readFileSync(join(dir, file), 'utf8').matchAll(pattern)].slice(0, 50);
      for (const { 0: digits, index } of matches)
        offer(kind, { file, start: index, end: index + digits.length, text: digits === '1' ? '2' : '1' });
    }
  }

  const kinds = [...byKind.keys()].sort();
  const pick = seeded(seed);
  const edits = new Set();
  const most = Math.min(count, [...byKind.values()].flat().length);
  for (let turn = 0; edits.size < most; turn++) edits.add(pick(byKind.get(kinds[turn % kinds.length])));
  return [...edits];
}

/** By file, the text with the edits made. They must not overlap. */
export function textsWith(dir, edits) {
  const texts = {};
  for (const { file, start, end, text } of edits.toSorted((a, b) => b.start - a.start)) {
    const before = texts[file] ?? readFileSync(join(dir, file), 'utf8');
    texts[file] = before.slice(0, start) + text + before.slice(end);
  }
  return texts;
}
