// Given its library and a large JavaScript text, each workload returns a step of some milliseconds.
// The step's result must be the same under every tool.

const numbers = (count) => Array.from({ length: count }, (_, index) => (index * 7919) % 10007);
const records = (count) =>
  numbers(count).map((n, id) => ({
    id,
    name: `item ${n}`,
    tags: [`t${n % 7}`, `u${n % 11}`],
    size: { w: n % 97, h: n / 8 },
    ok: n % 3 === 0,
  }));

export const WORKLOADS = {
  acorn: {
    version: '8.15.0',
    include: 'dist/acorn.js',
    prepare({ parse }, source) {
      return () => parse(source, { ecmaVersion: 'latest' }).end;
    },
  },
  marked: {
    version: '12.0.2',
    include: 'lib/marked.cjs',
    prepare({ marked }) {
      const text = records(400)
        .map(
          ({ id, name, tags }) =>
            `## ${name}\n\nSome *text* with [a link](/${id}) and \`code\`.\n\n- ${tags.join('\n- **')}**\n\n> ${name}\n`,
        )
        .join('\n');
      return () => marked.parse(text).length;
    },
  },
  'js-yaml': {
    version: '4.1.0',
    include: 'lib/**',
    prepare({ dump, load }) {
      const data = records(1500);
      return () => load(dump(data)).length;
    },
  },
  pako: {
    version: '2.1.0',
    include: 'lib/**',
    prepare({ deflate, inflate }, source) {
      const bytes = Buffer.from(source);
      return () => inflate(deflate(bytes)).length;
    },
  },
  'decimal.js': {
    version: '10.4.3',
    include: 'decimal.js',
    prepare(library) {
      const Decimal = library.clone({ precision: 60 });
      return () =>
        numbers(60)
          .reduce((sum, n) => sum.plus(new Decimal(n + 2).sqrt().ln().div(7)), new Decimal(0))
          .toString();
    },
  },
  lodash: {
    version: '4.17.21',
    include: 'lodash.js',
    prepare(_) {
      const data = records(3000);
      return () => {
        const copy = _.cloneDeep(data);
        const groups = _.groupBy(_.sortBy(copy, ['size.w', 'name']), 'tags[0]');
        return `${_.isEqual(copy, data)} ${_.size(groups)} ${_.uniq(_.map(copy, ({ name }) => _.camelCase(name))).length}`;
      };
    },
  },
  semver: {
    version: '7.6.3',
    include: '**/*.js',
    prepare({ satisfies, sort }) {
      const versions = numbers(2000).map(
        (n) => `${n % 9}.${n % 23}.${n % 101}${n % 5 ? '' : `-beta.${n % 4}`}`,
      );
      return () =>
        sort([...versions]).filter((version) => satisfies(version, '^2.3.0 || >=5.1 <7 || 8.x')).length;
    },
  },
  handlebars: {
    version: '4.7.8',
    include: 'dist/cjs/**',
    prepare({ precompile }) {
      const template =
        '{{#each items}}<li class="{{#if ok}}on{{else}}off{{/if}}">{{name}} {{size.w}} {{> row tags}}</li>{{/each}}\n'.repeat(
          120,
        );
      return () => precompile(template).length;
    },
  },
  // Its parser is a tree of generators.
  yaml: {
    version: '2.6.1',
    include: 'dist/**',
    prepare({ parse, stringify }) {
      const text = stringify(records(400));
      return () => parse(text).length;
    },
  },
  // Its operators are async generators.
  'streaming-iterables': {
    version: '7.1.0',
    include: 'dist/index.js',
    prepare({ batch, filter, flatten, map, pipeline, reduce }) {
      async function* source() {
        yield* numbers(12000);
      }
      const stages = [map((n) => n + 1), filter((n) => n % 3 > 0), batch(8), flatten];
      return () =>
        pipeline(
          source,
          ...stages,
          reduce((sum, n) => sum + n, 0),
        );
    },
  },
  // An ES module, with async functions.
  'p-map': {
    version: '7.0.3',
    include: 'index.js',
    prepare(mapAll) {
      const list = numbers(40000);
      return async () => (await mapAll(list, async (n) => n + 1, { concurrency: 8 })).length;
    },
  },
};
