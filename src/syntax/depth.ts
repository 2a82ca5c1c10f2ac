/** The parser is native code, and a tree that is too deep overflows its stack, which kills the process. */
export const MOST_BRACKETS = 2000;
export const MOST_OPERATORS = 25_000;

const SKIPPED =
  /\/\/.*|\/\*[^]*?\*\/|"(?:[^"\\\n]+|\\[^])*"?|'(?:[^'\\\n]+|\\[^])*'?|`(?:[^`\\]+|\\[^])*`?|\\[^]/y;

/**
 * The offset at which the source passes a limit on nesting, or -1. It only estimates, since it can't tell a
 * regular expression from code; the limits are far above what either holds.
 */
export function tooDeepAt(source: string): number {
  // For each open bracket, the operators that stood before it in its expression.
  const outer: number[] = [];
  let operators = 0;
  for (let index = 0; index < source.length; index++) {
    switch (source[index]) {
      case '(':
      case '[':
      case '{':
        if (outer.push(operators) > MOST_BRACKETS) return index;
        operators = 0;
        break;
      case ')':
      case ']':
      case '}':
        operators = outer.pop() ?? 0;
        break;
      case '+':
      case '|':
      case '&':
      case '?':
        if (++operators > MOST_OPERATORS) return index;
        break;
      case ';':
      case ',':
      case '=':
        operators = 0;
        break;
      case '/':
      case '"':
      case "'":
      case '`':
      case '\\':
        SKIPPED.lastIndex = index;
        if (SKIPPED.test(source)) index = SKIPPED.lastIndex - 1;
    }
  }
  return -1;
}
