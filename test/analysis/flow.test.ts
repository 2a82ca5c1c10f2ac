import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Flow } from '../../src/analysis/flow';
import { sourceWords } from '../../src/analysis/words';
import { pathsOf } from '../../src/graph/paths';
import { instrument } from '../../src/instrument/instrument';
import { bodies } from './bodies';

function flowOf(body) {
  const source = `function f(a, b, c) {\n${body}\n}`;
  const unit = instrument(source, 'f.js').units[1];
  const flow = new Flow(unit, source);
  const name = ({ kind, spans, start, ending }) =>
    (!start && spans.map((span) => sourceWords(source, span)).join(' ')) ||
    `<${start?.kind ?? ending ?? kind}>`;
  const label = ({ from, outcome, throws }) =>
    outcome >= 0 ? unit.conditions[from.condition].outcomes[outcome] : throws ? 'throws' : '';
  const drawing = flow.links.map((link) => `${name(link.from)} -${label(link)}-> ${name(link.to)}`);
  return { unit, flow, drawing, paths: pathsOf(unit) };
}

test.each([
  [
    'const n = x(); y(n); if (n > 1) { z(); w(); } return n;',
    [
      '<entry> --> const n = x() y(n);',
      'const n = x() y(n); --> n > 1',
      'n > 1 -true-> z(); w();',
      'n > 1 -false-> return n;',
      'z(); w(); --> return n;',
    ],
  ],
  [
    'while (a && b) x();',
    [
      '<entry> --> a',
      '<loop> --> a',
      'a -true-> b',
      'a -false-> <return>',
      'b -true-> x();',
      'b -false-> <return>',
      'x(); --> <loop>',
    ],
  ],
  [
    'w(); try { x(); throw y(); } catch (e) { return z(); }',
    [
      '<entry> --> w();',
      'w(); --> <try>',
      '<try> --> x(); throw y();',
      '<try> -throws-> catch (e)',
      'x(); throw y(); -throws-> catch (e)',
      'catch (e) --> return z();',
    ],
  ],
  [
    'try { x(); } catch { return; } y();',
    [
      '<entry> --> <try>',
      '<try> --> x();',
      '<try> -throws-> catch',
      'catch --> return;',
      'x(); --> y();',
      'y(); --> <return>',
    ],
  ],
  [
    'return a ? b : c;',
    [
      '<entry> --> return a ? b : c;',
      'return a ? b : c; --> a',
      'a -true-> b',
      'a -false-> c',
      'b --> <return>',
      'c --> <return>',
    ],
  ],
])('draws %s', (body, expected) => {
  expect(flowOf(body).drawing.sort()).toEqual(expected.sort());
});

test('every path is an unbroken walk over the drawing, which takes its decisions', () => {
  const property = fc.property(bodies, (body) => {
    const { flow, paths } = flowOf(body);
    fc.pre(paths.numbering.size < 500);
    for (const { from, to } of flow.links)
      expect(flow.nodes.includes(from) && flow.nodes.includes(to)).toBe(true);
    for (let number = 0; number < paths.numbering.size; number++) {
      const path = paths.decode(number);
      const { nodes, links } = flow.routeOf(path);
      const isWalk = links.every(({ from, to }, index) => from === nodes[index] && to === nodes[index + 1]);
      const threw = path.ending === 'interrupted' || nodes.some(({ kind }) => kind === 'catch');
      const isDrawn = threw || links.every((link) => flow.links.includes(link));
      const taken = links.flatMap(({ from, to, outcome }) =>
        [outcome >= 0 && `${from.condition}:${outcome}`, to.kind === 'catch' && `${to.condition}:0`].filter(
          Boolean,
        ),
      );
      const decided = path.steps.flatMap((step) =>
        step.kind === 'decision' ? `${step.condition}:${step.outcome}` : [],
      );
      expect({ number, isWalk, isDrawn, taken }).toEqual({
        number,
        isWalk: true,
        isDrawn: true,
        taken: decided,
      });
    }
  });
  fc.assert(property, { seed: 5, numRuns: 200 });
});
