import type { Divergence } from '../../analysis/comparison';
import type { Profile } from '../../profile/profile';
import { ranAnyOf } from './subject';

const IF_HEAD = /^\s*(?:\}\s*)?(?:else\s+)?if\s*\((.*)$/;
/** Names, literals and operators only: no call, assignment, count or type syntax. */
const HARMLESS = /^(?:[\w$.[\]'"\s*/%&|]|[<>]=?|[!=]==?|[!+-](?![+-])|\?[.?])*$/;
const NOT_JAVASCRIPT = /\b(?:as|satisfies|await|yield|delete|new)\b|[\w\])]!(?!=)|[<>]{2}=/;

/**
 * A condition for a breakpoint on `line`, so that in a loop it stops only when the decision goes the
 * diverging way. Undefined unless evaluating it early can change nothing and miss nothing.
 */
export function breakCondition(
  profile: Profile,
  divergences: Divergence[],
  { input, file, line }: { input: number; file: number; line: number },
): string | undefined {
  const taken = divergences.find(
    (each) =>
      each.fileIndex === file && each.line === line && ranAnyOf(profile.inputs[input], new Set(each.pathIds)),
  );
  const step = taken?.kind === 'path' ? taken.prefix.at(-1) : undefined;
  if (step?.outcome !== 'true' && step?.outcome !== 'false') return undefined;
  const { source, lines } = profile.files[file];
  const [, upToItsEnd] = IF_HEAD.exec(source.slice(lines.offsetAt({ line, column: 0 }), step.span.end)) ?? [];
  if (upToItsEnd === undefined || !HARMLESS.test(upToItsEnd) || NOT_JAVASCRIPT.test(upToItsEnd))
    return undefined;
  const test = `${step.outcome === 'true' ? '!!' : '!'}(${source.slice(step.span.start, step.span.end)})`;
  // Compiling may have renamed an import.
  return `(() => { try { return ${test}; } catch { return true; } })()`;
}
