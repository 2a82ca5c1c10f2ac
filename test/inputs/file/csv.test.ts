import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readCsv } from '../../../src/inputs/file/csv';
import { parametersIn } from '../../../src/inputs/file/parameters';
import { profiled } from './support';

const read = (text, settings = {}) => readCsv(text, { file: 'a.csv', parameters: [], ...settings });
const argsOf = (text, settings) => read(text, settings).inputs.map(({ entry }) => entry.args);

test('a cell becomes a number only if that keeps its spelling', () => {
  expect(argsOf('00,7,-1.5,1.50,1e3,12345678901234567890,TRUE,null,,"a,""b"""')).toEqual([
    ['00', 7, -1.5, '1.50', '1e3', '12345678901234567890', true, null, '', 'a,"b"'],
  ]);
  expect(argsOf('7,true', { text: true })).toEqual([['7', 'true']]);
});

test.each([
  '50,00,1.5\n99,01,2',
  '50,00,1.5\r\n99,01,2\r\n',
  '50,00,1.5\r99,01,2\r',
  '\n50, 00, 1.5\n,,\n\n"99","01","2"\n',
  '50;00;1,5\n99;01;2',
  '50\t00\t1.5\n99\t01\t2',
  'sep=|\n50|00|1.5\n99|01|2',
  ',50,00,1.5,,\n,99,01,2,,',
  'Customers,,\n,,\n50,00,1.5\n99,01,2',
  '# Exported today\n50,00,1.5\n99,01,2',
  '```csv\n50,00,1.5\n99,01,2\n```\n',
  'Born,Year,Rate\n50,00,1.5\n99,01,2',
  'Customers in 1999,,\n\nborn,year,rate\n50,00,1.5\n99,01,2',
  'Customers, all of them\nborn;year;rate\n50;00;1.5\n99;01;2',
  'Born,Year,Rate\n,-,%\n50,00,1.5\n99,01,2',
  'Born,Year,Rate\n(yy),[yy],EUR\n50,00,1.5\n99,01,2',
  'Born,Year,Rate\n50,00,1.5\n99,01,2\nTotal,,3.50',
])('%j gives the same inputs as a clean file', (text) => {
  expect(argsOf(text)).toEqual([
    [50, '00', 1.5],
    [99, '01', 2],
  ]);
});

test('a first row of text is an input unless it names columns', () => {
  expect(argsOf('tea,green\ncoffee,black')).toHaveLength(2);
  expect(argsOf('drink,kind\ncoffee,black', { parameters: ['drink', 'kind'] })).toEqual([
    ['coffee', 'black'],
  ]);
  expect(argsOf('kind,drink\nblack,coffee', { parameters: ['drink', 'kind'] })).toEqual([
    ['coffee', 'black'],
  ]);
  expect(argsOf('drink,kind\ncoffee,black', { header: true })).toEqual([['coffee', 'black']]);
  expect(argsOf('--help\nadd,1')).toEqual([['--help'], ['add', 1]]);
  expect(argsOf('a,b\n1,2', { header: false })).toHaveLength(2);
  expect(read('a,b\n1,2').notes).toEqual([expect.stringContaining('a.csv:1 was read as a header')]);
});

test('a number that stays text has a note, and `numbers` reads it', () => {
  const text = '2.25,007\n1.50,1\n3.5E+00,2';
  expect(read(text).notes).toEqual([
    expect.stringMatching(/^a\.csv:2: "1\.50" .* as text, like 1 more\. .*"numbers": true/),
  ]);
  expect(argsOf(text, { numbers: true }).flat()).toEqual([2.25, 7, 1.5, 1, 3.5, 2]);
  for (const cell of ['"1,200"', '$3.5', '(0.75)', '−1', '12 %', '３'])
    expect(read(`1,${cell}`).notes).toEqual([expect.stringContaining('write it plainly')]);
  expect(read('00,1.2.3,10.100.200.250,2024-03-14,12:30').notes).toEqual([]);
  expect(read(text, { text: true }).notes).toEqual([]);
});

test("a spreadsheet's errors stay text, with a note", () => {
  const { inputs, notes } = read('1,#DIV/0!\n2,#N/A\n3,########\n4,#fff');
  expect(inputs[0].entry.args).toEqual([1, '#DIV/0!']);
  expect(notes).toEqual([expect.stringMatching(/^a\.csv:1: "#DIV\/0!" .* like 2 more\. .* a spreadsheet/)]);
});

test('a list or an object stays text with a note, and `json` reads it', () => {
  const text = 'x,expect\n"[1, 2]","{""a"": null}"';
  const settings = { parameters: ['x'] };
  expect(argsOf(text, settings)).toEqual([['[1, 2]']]);
  expect(read(text, settings).notes).toEqual([expect.stringMatching(/^a\.csv:2: .* 1 more.*"json": true/)]);
  expect(read(text, { ...settings, json: false }).notes).toEqual([]);
  expect(read(text, { ...settings, json: true })).toEqual({
    inputs: [{ line: 2, entry: { args: [[1, 2]], expect: { a: null } } }],
    notes: [],
  });
  expect(read('1,[draft]').notes).toEqual([]);
  expect(() => read('1,[draft]', { json: true })).toThrow('a.csv:1: in the JSON of a cell: syntax error');
  expect(() => read('['.repeat(100_000), { json: true })).toThrow('nested more than 200 deep');
});

test("numbers that may be a spreadsheet's dates have a note, and `dates` reads them", () => {
  const text = 'dueDate,cents\n36556,36556\n45351.75,45000\n1950-03-04,5000';
  const settings = { parameters: ['dueDate', 'cents'] };
  expect(argsOf(text, settings)[0]).toEqual([36556, 36556]);
  expect(read(text, settings).notes).toEqual([
    expect.stringMatching(/^a\.csv:2: 36556 under "dueDate" .* for 2000-01-31\. .*"dates": \["dueDate"\]/),
  ]);
  expect(read(text, { ...settings, dates: [] }).notes).toEqual([]);
  expect(argsOf(text, { ...settings, dates: ['due date'] })).toEqual([
    ['2000-01-31', 36556],
    ['2024-02-29T18:00:00', 45000],
    ['1950-03-04', 5000],
  ]);
  expect(argsOf('36556,5;1', { parameters: ['born', 'n'], dates: ['born'] })).toEqual([
    ['2000-01-31T12:00:00', 1],
  ]);
  expect(() => read(text, { dates: ['due'] })).toThrow('"dates" names "due", which is no column');
  expect(() => read('born\n50', { dates: ['born'] })).toThrow(`a.csv:2: 50 under "born" is no spreadsheet's`);
});

test.each([
  ['born,x\n18326,1', 1],
  ['x\n18326\n2001-01-02', 1],
  ['born,x\n1950,1\n2001,2', 0],
  ['x,start\n1,4000\n2,12', 0],
  ['x,env.START_DATE\n1,36556', 0],
])('in %j, %i column may hold counts of days', (text, count) => {
  const { notes } = read(text, { parameters: ['x', 'born', 'start'] });
  expect(notes.filter((note) => note.includes('count of days'))).toHaveLength(count);
});

test('the clock is never set from a count of days that may be something else', () => {
  const nowOf = (cell, settings) => read(`now,expect\n${cell},1`, settings).inputs[0].entry.now;
  expect(() => nowOf(36556)).toThrow(/^a\.csv:2: 36556 under "now" .*"dates": \["now"\]/);
  expect(() => nowOf(949276800)).toThrow('must be a date with the year first');
  expect(nowOf(36556.25, { dates: ['now'] })).toBe('2000-01-31T06:00:00');
  expect(nowOf(949276800000)).toBe(949276800000);
});

test('units and a total are left out with a note, and an input that is meant to be bad is kept', () => {
  const parameters = ['n'];
  const notesOf = (text) => read(text, { parameters }).notes.map((note) => note.split('. ')[0]);
  expect(notesOf('n,expect\nms,text\n1,a\n2,b')).toEqual(['a.csv:2 was read as units']);
  expect(argsOf('n,expect\nms,text\n1,a\n2,b', { parameters })).toEqual([[1], [2]]);
  expect(argsOf('n\nms\n1', { header: true })).toEqual([['ms'], [1]]);
  expect(argsOf('n\nabc\n1', { parameters })).toEqual([['abc'], [1]]);
  expect(notesOf('n\nabc\n1')).toEqual([expect.stringContaining('a.csv:2 was read as an input')]);
  expect(notesOf('name,n\na,1\nb,2\nTotal,3')).toEqual(['a.csv:4 was read as a total']);
  expect(argsOf('min,1\nmax,2\nsum,4')).toHaveLength(3);
});

test.each([
  ['c,a\n3,1', ['a', 'b', 'c'], [1, undefined, 3], undefined],
  ['remarks,b,a\nok,2,1', ['a', 'b'], [1, 2], '"remarks" names no parameter, and is left out'],
  ['born,year\n1,2', ['year', 'today'], [1, 2], '"year" is passed as argument 2'],
  ['born,year\n1,2', ['birth', 'year'], [1, 2], undefined],
  ['size,user\n2,1', ['id', ['size']], [1, { size: 2 }], undefined],
  ['a,p,q\n1,2,3', ['a', '...rest'], [1, 2, 3], undefined],
  ['X,x\n2,1', ['x', 'X'], [1, 2], undefined],
  ['Max Width,id,name\n2,1,Ada', ['id', ['name', 'maxWidth']], [1, { name: 'Ada', maxWidth: 2 }], undefined],
])('the columns of %j go to the parameters %j', (text, parameters, args, note) => {
  expect(read(text, { parameters })).toStrictEqual({
    inputs: [{ line: 2, entry: { args } }],
    notes: note ? [expect.stringContaining(note)] : [],
  });
});

test.each([
  ['async x => x', ['x']],
  ['function (a = f(1, 2), /* was: c, */ b, [d], ...e) {}', ['a', 'b', '', '...e']],
  ['({ width: w, height = 1, ...rest } = {}) => import.meta.url', [['width', 'height']]],
  ['async *each(a, b) { yield super.each(this.#a); }', ['a', 'b']],
  ['class A extends f(b) { g(c) {} constructor(a) { super(); } }', ['a']],
  ['class { g(c) {} }', []],
  [String(Math.max), []],
])('the parameters of %s', (text, parameters) => {
  expect(parametersIn(text)).toEqual(parameters);
});

test('columns can name, judge and set up an input', () => {
  const text = 'Name,x,Expect,throws,now,env.MODE,stdin\nfirst,1,2,,2000/1/2,fast,"a\nb"\n,3,,TRUE';
  expect(read(text).inputs).toEqual([
    {
      line: 2,
      entry: { name: 'first', args: [1], expect: 2, now: '2000-01-02', env: { MODE: 'fast' }, stdin: 'a\nb' },
    },
    { line: 4, entry: { args: [3], throws: true } },
  ]);
  expect(read('name,age\nAda,36', { parameters: ['name', 'age'] }).inputs[0].entry).toEqual({
    args: ['Ada', 36],
  });
});

test.each([
  ['', 'a.csv:1: this set is empty'],
  ['x,expect\n', 'a.csv:1: this set is empty'],
  ['1,2\n3,"4\n5,6', 'a.csv:2: a quote is opened and never closed'],
  ['x,expect\n1,2,3', "a.csv:2: this row has more cells than the header's 2"],
  ['x,expect\n1,2\nx,expect', 'a.csv:3: this row repeats the header'],
  ['x,expect,Expected\n1,2,3', 'a.csv:1: two columns are named "Expected"'],
  ['x,now,expect\n1,01/02/2024,1', 'a.csv:2: "now" must be a date with the year first'],
  ['1;1,234\n2;5', 'a.csv:1: a number here has a comma that may mark decimals or thousands'],
])('%j is refused', (text, message) => {
  expect(() => read(text)).toThrow(message);
});

test('any text gives inputs or a message with a line', () => {
  const piece = fc.constantFrom(
    'a',
    '1',
    '00',
    ',',
    ',',
    ';',
    '\t',
    '"',
    '\n',
    '\r',
    ' ',
    'expect',
    'now',
    'sep=',
    'ms',
    'Total',
    '1.50',
    'é',
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 30, size: 'max' }), (pieces) => {
      try {
        return read(pieces.join('')).inputs.length > 0;
      } catch (error) {
        return error.name === 'UsageError' && /^a\.csv:\d+: /.test(error.message);
      }
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test("a CSV set runs with the function's own parameter names, and its inputs point at their rows", async () => {
  const { inputs } = await profiled({
    'sub/a.inputs.json': { function: './a.js#greet', sets: { people: 'people.csv' } },
    'sub/people.csv': '\uFEFFname,year,expect\r\nAda,00,Ada 00\r\n',
    'sub/a.js': 'exports.greet = (name, year) => `${name} ${year}`;',
  });
  expect(inputs).toMatchObject([
    { name: "greet('Ada', '00')", outcome: 'passed', file: 'sub/people.csv', line: 2 },
  ]);
});
