/** The parser is native code, and a tree that is too deep overflows its stack, which kills the process. */
export const MOST_BRACKETS = 2000;
export const MOST_OPERATORS = 25_000;

const SKIPPED =
  /\/\/.*|\/\*[^]*?\*\/|"(?:[^"\\\n]+|\\[^])*"?|'(?:[^'\\\n]+|\\[^])*'?|`(?:[^`\\]+|\\[^])*`?|\\[^]/y;

const CHAIN_GOES_ON = /[ \t]*[.([]/y;

enum Role {
  None,
  Opens,
  Closes,
  Operator,
  Equals,
  Dot,
  Separator,
  LineEnd,
  Skipped,
}

/** By character code. Most characters have no role, and one look-up shows that. */
const ROLES = new Uint8Array(2 ** 16);
for (const [role, characters] of [
  [Role.Opens, '([{'],
  [Role.Closes, ')]}'],
  [Role.Operator, '+-*%<>^|&?!'],
  [Role.Equals, '='],
  [Role.Dot, '.'],
  [Role.Separator, ';,'],
  [Role.LineEnd, '\n'],
  [Role.Skipped, '/"\'`\\'],
] as const) {
  for (const character of characters) ROLES[character.charCodeAt(0)] = role;
}

/** The expression under way inside one pair of brackets. */
interface Level {
  closer: string;
  operators: number;
  /** The calls and property accesses of its last operand. */
  links: number;
}

/**
 * The offset at which the source passes a limit on nesting, or -1. It only estimates, since it can't tell a
 * regular expression from code; the limits are far above what either holds.
 */
export function tooDeepAt(source: string): number {
  const outer: Level[] = [];
  let level: Level = { closer: '', operators: 0, links: 0 };
  for (let index = nextWithRole(source, 0); index < source.length; index = nextWithRole(source, index + 1)) {
    const character = source[index];
    switch (ROLES[source.charCodeAt(index)]) {
      case Role.Opens:
        level.links = character === '{' ? 0 : level.links + 1;
        if (outer.push(level) > MOST_BRACKETS) return index;
        level = { closer: character === '(' ? ')' : character === '[' ? ']' : '}', operators: 0, links: 0 };
        break;
      case Role.Closes:
        // Brackets that a regular expression left open, as `/[(]/` does, must not add up.
        while (level.closer !== character && outer.length > 0) level = outer.pop()!;
        level = outer.pop() ?? level;
        break;
      case Role.Dot:
        level.links++;
        break;
      case Role.LineEnd:
        CHAIN_GOES_ON.lastIndex = index + 1;
        if (level.links > 0 && !CHAIN_GOES_ON.test(source)) level.links = 0;
        break;
      case Role.Separator:
        level.operators = level.links = 0;
        break;
      case Role.Equals:
        // An assignment also ends a statement without a semicolon.
        if (source[index + 1] === '=' || '=!<>'.includes(source[index - 1]))
          addOperator(level, source, index);
        else level.operators = level.links = 0;
        break;
      case Role.Operator:
        addOperator(level, source, index);
        break;
      case Role.Skipped:
        SKIPPED.lastIndex = index;
        if (SKIPPED.test(source)) index = SKIPPED.lastIndex - 1;
        else addOperator(level, source, index);
    }
    if (level.operators + level.links > MOST_OPERATORS) return index;
  }
  return -1;
}

/** A function of its own, which V8 optimises much sooner than its caller. */
function nextWithRole(source: string, index: number): number {
  while (index < source.length && ROLES[source.charCodeAt(index)] === Role.None) index++;
  return index;
}

/** Such as `&&` or `!==` counts once. */
function addOperator(level: Level, source: string, index: number): void {
  const before = ROLES[source.charCodeAt(index - 1)];
  if (before !== Role.Operator && before !== Role.Equals) level.operators++;
  level.links = 0;
}
