import fc from 'fast-check';

const pathsIn = (value, path = []) => [
  path,
  ...Object.keys(typeof value === 'object' ? (value ?? {}) : {}).flatMap((key) =>
    pathsIn(value[key], [...path, key]),
  ),
];

const replacement = fc.oneof(
  fc.nat(500),
  fc.constantFrom(undefined, null, -1, 0.5, 2 ** 53, 1e308, '', '\0', '[', '..', [], {}),
  fc.jsonValue({ maxDepth: 2 }),
);

/** Copies of a JSON value, each with one part replaced or removed. */
export function damaged(value) {
  const text = JSON.stringify({ whole: value });
  const paths = pathsIn(JSON.parse(text)).slice(1);
  return fc.tuple(fc.constantFrom(...paths), replacement).map(([path, part]) => {
    const copy = JSON.parse(text);
    path.slice(0, -1).reduce((outer, key) => outer[key], copy)[path.at(-1)] = part;
    return copy.whole ?? null;
  });
}
