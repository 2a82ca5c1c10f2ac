import type { AxiomResult, UnreachedFunction } from '../analysis/axioms';
import { formatCount } from '../analysis/figures';
import { counted } from '../analysis/words';
import { assignmentWords } from '../profile/axiom-details';
import { suspectLines } from './compare-text';
import { indented } from './indented';
import { type Colors, colorsFor, noteLines, printable, tableLines, type TextOptions } from './terminal';

const EXAMPLES = 3;
const FUNCTIONS = 15;

export function axiomsText(result: AxiomResult, options: TextOptions = {}): string {
  const { axioms, suspects, unreached, notes } = result;
  const colors = colorsFor(options);
  const failing = axioms.filter(({ failures }) => failures > 0);
  const tests = counted(
    axioms.reduce((sum, axiom) => sum + axiom.tests - axiom.untried, 0),
    'test',
  );
  const rows = axioms.map(({ name, tests, failures }) => [
    failures > 0 ? 'FAIL' : 'ok',
    name,
    formatCount(tests),
    formatCount(failures),
  ]);
  return [
    tableLines([['', 'Axiom', 'Tests', 'Failures'], ...rows], [2, 3]),
    ...failing.map((axiom) => failureLines(result.file, axiom, colors)),
    failing.length > 1 && suspects.length > 0
      ? [colors.bold('Suspect lines, over all axioms'), ...indented(suspectLines(suspects))]
      : [],
    unreached.length > 0
      ? [colors.bold('Paths that no axiom reaches'), ...indented(unreachedLines(unreached))]
      : [],
    noteLines(notes),
    [
      failing.length > 0
        ? `${failing.length} of ${counted(axioms.length, 'axiom')} failed, in ${tests}.`
        : `${counted(axioms.length, 'axiom')} held, in ${tests}.`,
    ],
  ]
    .filter(({ length }) => length > 0)
    .map((lines) => `${lines.join('\n')}\n`)
    .join('\n');
}

function failureLines(file: string, axiom: AxiomResult['axioms'][number], colors: Colors): string[] {
  const { name, line, tests, failures, examples, suspects } = axiom;
  const shown = examples
    .slice(0, EXAMPLES)
    .flatMap(({ assignment, ...verdict }) => [
      assignmentWords(assignment) || '(no variables)',
      ...indented(tableLines(Object.entries(verdict).map(([what, text]) => [`${what}:`, text]))),
    ]);
  const rest = failures - Math.min(examples.length, EXAMPLES);
  return [
    colors.bold(
      printable(`${name} (${file}:${line}) fails ${formatCount(failures)} of ${counted(tests, 'test')}`),
    ),
    ...indented([
      ...shown,
      ...(rest > 0 ? [`and ${formatCount(rest)} more`] : []),
      ...(suspects.length > 0 ? ['Suspect lines:', ...indented(suspectLines(suspects))] : []),
    ]),
  ];
}

function unreachedLines(functions: UnreachedFunction[]): string[] {
  const lines = functions
    .slice(0, FUNCTIONS)
    .flatMap(({ file, line, function: name, isCalled, paths, examples }) => {
      const heading = `${name} (${file}:${line})`;
      if (!isCalled) return [`${heading} is never called`];
      const ways = examples
        .slice(0, EXAMPLES)
        .map((steps) =>
          steps.map((step) => `\`${step.text}\` ${step.outcome} (line ${step.line})`).join(', '),
        );
      return [
        `${heading}: ${formatCount(paths.total - paths.covered)} of ${counted(paths.total, 'path')}`,
        ...indented(ways.filter(Boolean)),
      ];
    });
  if (functions.length > FUNCTIONS)
    lines.push(
      `and ${counted(functions.length - FUNCTIONS, 'more function')}: see them with --json or in the report.`,
    );
  return lines.map(printable);
}
