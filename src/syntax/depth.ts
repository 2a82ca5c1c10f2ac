/** The parser is native code, and a tree that is too deep overflows its stack, which kills the process. */
export const MOST_BRACKETS = 2000;
export const MOST_OPERATORS = 25_000;

const SKIPPED =
  /\/\/.*|\/\*[^]*?\*\/|"(?:[^"\\\n]+|\\[^])*"?|'(?:[^'\\\n]+|\\[^])*'?|`(?:[^`\\]+|\\[^])*`?|\\[^]/y;

enum Role {
  None,
  Opens,
  Closes,
  Operator,
  Separator,
  Skipped,
}

/** By character code. Most characters have no role, and one look-up shows that. */
const ROLES = new Uint8Array(2 ** 16);
for (const [role, characters] of [
  [Role.Opens, '([{'],
  [Role.Closes, ')]}'],
  [Role.Operator, '+|&?'],
  [Role.Separator, ';,='],
  [Role.Skipped, '/"\'`\\'],
] as const) {
  for (const character of characters) ROLES[character.charCodeAt(0)] = role;
}

/**
 * The offset at which the source passes a limit on nesting, or -1. It only estimates, since it can't tell a
 * regular expression from code; the limits are far above what either holds.
 */
export function tooDeepAt(source: string): number {
  // For each open bracket, the operators that stood before it in its expression.
  const outer: number[] = [];
  let operators = 0;
  for (let index = 0; index < source.length; index++) {
    switch (ROLES[source.charCodeAt(index)]) {
      case Role.None:
        break;
      case Role.Opens:
        if (outer.push(operators) > MOST_BRACKETS) return index;
        operators = 0;
        break;
      case Role.Closes:
        operators = outer.pop() ?? 0;
        break;
      case Role.Operator:
        if (++operators > MOST_OPERATORS) return index;
        break;
      case Role.Separator:
        operators = 0;
        break;
      case Role.Skipped:
        SKIPPED.lastIndex = index;
        if (SKIPPED.test(source)) index = SKIPPED.lastIndex - 1;
    }
  }
  return -1;
}
