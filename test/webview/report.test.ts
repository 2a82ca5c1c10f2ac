import { expect, test } from 'vitest';
import { inView, openTab, profiled, profiledExample, tabNames, texts, useBrowser } from './support';

const { openReport } = useBrowser();

test('opens on the deciding line, with the graph and the source linked both ways', async () => {
  const page = await openReport(profiledExample('year-2000'));
  expect(await texts(page, '.verdict')).toEqual([
    expect.stringMatching(/2 of 5.*none of 6.*hasDegree true.*age < 15 true/),
  ]);
  expect(await texts(page, '.lead dd')).toEqual([
    'age < 15 true → hasDegree true',
    'comes the same way, but then hasDegree false in 2 inputs',
    'doctor in 2001, teacher in 2001',
  ]);
  expect(await texts(page, '.node.flagged text')).toEqual(['paths part here', 'hasDegree']);
  expect((await texts(page, '.outcome-label:is(.a, .b)')).sort()).toEqual(['A false', 'B true']);
  expect(await texts(page, '.line.flagged :is(.line-number, .flag, .badge)')).toEqual([
    '10',
    'hasDegree',
    'B true',
    'A false',
  ]);
  const { y, height } = await inView(page, '.line.flagged').boundingBox();
  expect(y + height).toBeLessThan(page.viewportSize().height);

  await inView(page, '.node').filter({ hasText: "push('adult')" }).click();
  expect(await inView(page, '.line[aria-selected=true]').getAttribute('data-line')).toBe('8');
  await inView(page, '.line[data-line="13"]').click();
  expect(await texts(page, '.node[aria-current=true] text')).toEqual(['purchases > 3']);

  await openTab(page, 'Spectra');
  expect((await texts(page, 'tr.only.b')).sort()).toEqual([
    '– 1 only 2000s age < 15 true hasDegree true purchases > 3 false',
    '– 1 only 2000s age < 15 true hasDegree true purchases > 3 true',
  ]);
  await inView(page, 'tr.only.a').first().click();
  expect(await texts(page, '.pane-foot .legend')).toEqual([
    expect.stringMatching(/^A 1900s/),
    expect.stringMatching(/^B 2000s/),
  ]);
});

test('one set gives coverage, the cumulative table and the untested paths', async () => {
  const page = await openReport(profiledExample('three-ifs'));
  expect(await tabNames(page)).toEqual(['Spectra', 'Coverage', 'Inputs 3', 'Untested paths']);
  expect(await page.locator('.figures strong').allInnerTexts()).toEqual(['100%', '100%', '37.5%']);
  expect(await texts(page, '.function-row')).toContain('options line 1 100% 7 of 7 100% 6 of 6 37.5% 3 of 8');

  await openTab(page, 'Inputs');
  expect((await texts(page, '.percent')).join(' ')).toBe('100% 50% 12.5% 100% 100% 25% 100% 100% 37.5%');

  await openTab(page, 'Untested paths');
  expect(await texts(page, '.verdict')).toEqual([
    expect.stringMatching(/^Like .*true.*true.*true.*, but with italic false$/),
  ]);
  expect(await texts(page, '.node.flagged text')).toContain('italic');
  expect(await texts(page, '.path-lists table:last-of-type tr')).toHaveLength(5);
});

test('says plainly that there is no divergence, and still shows the spectra', async () => {
  const dir = profiled(
    { 'sign.js': 'exports.sign = (n) => (n < 0 ? -1 : 1);' },
    { function: './sign.js#sign', sets: { old: [[1], [-1]], new: [[2]] } },
  );
  const page = await openReport(dir);
  expect((await texts(page, '.card.none'))[0]).toMatch(
    /^No divergence.*Values can still differ.*only "old" ran 1 path/,
  );
  await inView(page, '.chart path.own').waitFor();
  expect(await texts(await openReport(dir, ['new', 'old']), '.choices .step')).toEqual(['n < 0 true']);
});

test('coverage sorts and searches, from project to file to function', async () => {
  const files = {
    'main.js': "const { half } = require('./other.js');\nexports.main = (n) => half(n);",
    'other.js':
      'exports.half = function half(n) {\n  if (n) return 1;\n  return 2;\n};\nfunction unused() { return 3; }',
  };
  const page = await openReport(profiled(files, { function: './main.js#main', sets: { all: [[1]] } }));
  const names = () => texts(page, 'tbody th button');
  await page.getByRole('button', { name: 'Statements' }).click();
  expect((await names()).slice(0, 4)).toEqual(['other.js', 'unused', 'half', '(module)']);
  await page.getByRole('button', { name: 'Statements' }).click();
  expect((await names())[0]).toBe('main.js');

  await page.keyboard.press('/');
  await page.keyboard.type('HALF');
  expect(await names()).toEqual(['other.js', 'half']);
  await page.getByRole('button', { name: 'half' }).click();
  expect(await texts(page, '.line:has(.never)')).toEqual(['✗ 3 return 2;']);
  await page.keyboard.press('Escape');
  await page.getByRole('button', { name: 'other.js' }).click();
  expect(await names()).toEqual(['other.js']);
});

test('the keyboard alone reaches findings, nodes, lines and tabs', async () => {
  const page = await openReport(profiledExample('http-handler', 'ts'));
  const tabTo = async (selector) => {
    for (let presses = 0; presses < 20; presses++) {
      await page.keyboard.press('Tab');
      if (await page.locator(`${selector}:focus`).count()) return;
    }
    throw new Error(`Tab does not reach ${selector}.`);
  };

  const [first] = await texts(page, '.verdict');
  await tabTo('.choices li');
  await page.keyboard.press('ArrowDown');
  expect(await texts(page, '.verdict')).not.toEqual([first]);
  await tabTo('.node');
  await page.keyboard.press('Home');
  expect((await texts(page, '.line[aria-selected=true]'))[0]).toContain('function handleOrder');
  await tabTo('.line');
  await page.keyboard.press('Home');
  await page.keyboard.press('ArrowDown');
  expect(await texts(page, '.node[aria-current=true] text')).toContain("request.method !== 'POST'");

  await page.getByRole('tab', { selected: true }).focus();
  await page.keyboard.press('ArrowRight');
  expect(await page.getByRole('tab', { selected: true }).innerText()).toBe('Suspects');
});

test('follows the system theme, and any theme that is chosen', async () => {
  const page = await openReport(profiledExample('three-ifs'), [], { colorScheme: 'dark' });
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  expect(await background()).toBe('rgb(27, 29, 33)');
  await page.getByLabel('Theme').selectOption('Light');
  expect(await background()).toBe('rgb(255, 255, 255)');
  await page.getByLabel('Theme').selectOption('High contrast');
  expect(await background()).toBe('rgb(0, 0, 0)');
});

test('markup in source, names and failures stays text in every tab', async () => {
  const markup = '</script><!--<script><img id=injected>';
  const source = `exports.check = (text) => {\n  if (text === '${markup}') throw new Error(text);\n};`;
  const sets = { '<i id=injected>': [['']], other: [{ name: markup, args: [markup] }] };
  const page = await openReport(profiled({ 'a&b.js': source }, { function: './a&b.js#check', sets }));
  expect((await texts(page, '.line.flagged'))[0]).toContain(markup);
  expect(await texts(page, '.lead q')).toEqual([markup]);
  for (const tab of await page.getByRole('tab').all()) await tab.click();
  expect(await page.locator('#injected').count()).toBe(0);
  expect(await page.locator('meta[http-equiv]').getAttribute('content')).toMatch(
    /^default-src 'none'; base-uri 'none'; form-action 'none'; script-src 'sha256-[^']+'; style-src 'sha256-[^']+'$/,
  );
});

test('a function of 200 ifs opens at its deciding line, and says that its paths are pieces', async () => {
  const ifs = Array.from({ length: 200 }, (_, bit) => `  if (flag === ${bit}) total += ${bit};`);
  const source = `exports.sum = (flag) => {\n  let total = 0;\n${ifs.join('\n')}\n  return total;\n};`;
  const page = await openReport(
    profiled({ 'sum.js': source }, { function: './sum.js#sum', sets: { a: [[-1]], b: [[170]] } }),
  );
  expect(await texts(page, '.node.flagged text')).toContain('flag === 170');
  expect(await texts(page, '.function .notes')).toEqual([expect.stringContaining('a piece of one')]);
  expect(await page.locator('header .notes').innerText()).toContain('in pieces');
  await inView(page, '.line[data-line="100"]').click();
  expect(await texts(page, '.node[aria-current=true] text')).toEqual(['flag === 97']);
});

test('failing inputs give suspects with reasons, and a matrix against the passing ones', async () => {
  const source = 'exports.size = (n) => {\n  if (n < 0) {\n    n = 0;\n  }\n  return n;\n};';
  const all = [1, 2, -3].map((n) => ({ name: `size ${n}`, args: [n], expect: Math.abs(n) }));
  const page = await openReport(
    profiled({ 'size.js': source }, { function: './size.js#size', sets: { all } }),
  );
  await openTab(page, 'Suspects');
  expect((await texts(page, '.choices li'))[0]).toMatch(/^1\. size\.js:[23] .*failing.*none of 2 passing/);
  await openTab(page, 'Matrix');
  expect(await texts(page, '.matrix tbody tr')).toEqual([
    '✗ failed 1 input',
    'size -3 ◆',
    '✓ passed 2 inputs',
    'size 1 +1 alike ●',
  ]);
  expect(await texts(page, '.described')).toEqual([
    expect.stringMatching(/n < 0 true.*1 of 1 failed against 0 of 2 passed/),
  ]);
});

test('a finally block is drawn beside the function, not through it', async () => {
  const source =
    'exports.go = (n) => {\n  try {\n    if (n) return 1;\n  } finally {\n    if (n > 1) n--;\n  }\n};';
  const page = await openReport(
    profiled({ 'go.js': source }, { function: './go.js#go', sets: { a: [[0]], b: [[1]] } }),
  );
  const box = (text) => inView(page, '.node').filter({ hasText: text }).first().boundingBox();
  const [main, aside] = [await box('return 1'), await box('n--')];
  expect(aside.x).toBeGreaterThan(main.x + main.width);
});

test('opens on the suspects when the divergences look incidental', async () => {
  const source = `function pad(n) {
  if (n < 0) globalThis.negative = true;
}
exports.half = (cents, n) => {
  pad(n);
  if (cents % 2) return Math.floor(cents / 2);
  return cents / 2;
};`;
  const calls = (...cents) => cents.map((each) => [each, 2]);
  const sets = { usual: calls(2, 4, 6, 8, 1), odd: [[3, -1], ...calls(5, 7, 9, 11)] };
  const page = await openReport(profiled({ 'half.js': source }, { function: './half.js#half', sets }));
  expect(await texts(page, '.line.flagged .line-number')).toEqual(['6']);
  await openTab(page, 'Divergences');
  expect(await texts(page, '.line.flagged .line-number')).toEqual(['2']);
  expect(await texts(page, 'p.hint')).toContain(
    'These may be incidental. Start with the first suspect, half.js:6.',
  );
});
