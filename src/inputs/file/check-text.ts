/** What can be said of a JSON inputs file from its text alone. */
import { JsoncDocument, type TextProblem } from '../../common/jsonc';
import { Lines } from '../../common/lines';
import { inputsProblems } from './schema';

export interface InputsProblem extends TextProblem {
  /** Of `start`; both count from 1. */
  line: number;
  column: number;
}

export function checkDocument(document: JsoncDocument, lines: Lines): InputsProblem[] {
  const problems =
    document.problems.length > 0
      ? document.problems
      : inputsProblems(document.value).map(({ path, message }) => ({ message, ...document.spanOf(path) }));
  return problems
    .sort((a, b) => a.start - b.start)
    .map((problem) => {
      const { line, column } = lines.positionAt(problem.start);
      return { ...problem, line, column: column + 1 };
    });
}

/** The faults of a JSON inputs file, in the order of the text. */
export function checkInputsText(text: string): InputsProblem[] {
  return checkDocument(new JsoncDocument(text), new Lines(text));
}
