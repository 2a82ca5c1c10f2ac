/** Which findings merely follow from others. Profiles hold no calls, so this goes by the source's names. */
import { groupBy } from '../common/group-by';
import type { Span } from '../common/lines';
import { pathsOf } from '../graph/paths';
import { ranOnlyBy, type UnitContrast } from './contrast';
import type { Finding } from './findings';
import { calledAs, tokensOf } from './words';

/**
 * Maps each caused finding to the first finding, in the given order, that leads to it:
 * - a function that only B calls, to the finding whose own code names or holds it;
 * - a function that B calls at another rate, to the path of another rate that names or holds it;
 * - a start that only B has, such as a loop's second round, to the finding whose path ends there.
 */
export function findCauses(
  findings: Finding[],
  shareInputs: (cause: Finding, effect: Finding) => boolean,
): Map<Finding, Finding> {
  const byName = groupBy(
    findings.filter(({ kind }) => kind !== 'path'),
    ({ at }) => calledAs(at.unit),
  );
  const byParent = groupBy([...byName.values()].flat(), ({ at }) => at.file.units[at.unit.parent]);
  const laterStarts = groupBy(findings.filter(isLaterStart), ({ at }) => at);
  const ownCode = new OwnCode();

  const effectsOf = (cause: Finding): Finding[] => {
    const { at } = cause;
    const spans = byName.size > 0 ? ownCode.of(cause) : [];
    const names = new Set(spans.flatMap(({ start, end }) => tokensOf(at.file.source.slice(start, end))));
    const held = (byParent.get(at.unit) ?? []).filter(({ at: { unit } }) =>
      spans.some(({ start, end }) => start <= unit.start && unit.end <= end),
    );
    const called = [...[...names].flatMap((name) => byName.get(name) ?? []), ...held].filter(
      (effect) => effect.at !== at && (effect.kind === 'rate') === (cause.kind === 'rate'),
    );
    const continued = (cause.kind === 'path' ? (laterStarts.get(at) ?? []) : []).filter(
      ({ paths: [first] }) => {
        const { kind } = pathsOf(at.unit).graph.starts[first.start];
        return kind === 'aside' || cause.paths.some(({ ending }) => ending === kind);
      },
    );
    return [...called, ...continued];
  };

  const effects = new Map(findings.map((cause) => [cause, effectsOf(cause)]));
  const named = new Set([...effects].flatMap(([cause, list]) => list.filter((effect) => effect !== cause)));
  const causes = new Map<Finding, Finding>();
  const reached = new Set<Finding>();
  // Those that nothing leads to come first; the rest matter only where findings name each other.
  for (const root of [...findings.filter((finding) => !named.has(finding)), ...named]) {
    if (reached.has(root)) continue;
    reached.add(root);
    const queue = [root];
    for (const cause of queue) {
      for (const effect of effects.get(cause)!) {
        if (reached.has(effect) || !shareInputs(cause, effect)) continue;
        reached.add(effect);
        causes.set(effect, root);
        queue.push(effect);
      }
    }
  }
  return causes;
}

function isLaterStart({ depths }: Finding): boolean {
  return depths?.at(-1) === 0;
}

/** The code of a finding's paths that sets it apart: what A never ran, or for a rate, all of it. */
class OwnCode {
  private readonly onlyB = new Map<UnitContrast, { statements: Set<number>; arms: Set<number> }>();

  of({ kind, at, paths }: Finding): Span[] {
    if (kind === 'rate') return pathsOf(at.unit).ranges(paths[0].number);
    let only = this.onlyB.get(at);
    if (!only) {
      only = { statements: ranOnlyBy(at.b, at.a, 'statements'), arms: ranOnlyBy(at.b, at.a, 'arms') };
      this.onlyB.set(at, only);
    }
    const ran = kind === 'call' ? at.b : paths;
    const own = (part: 'statements' | 'arms'): number[] =>
      [...new Set(ran.flatMap((path) => path[part]))].filter((index) => only[part].has(index));
    const arms = at.unit.decisions.flatMap((decision) => decision.arms.map((span) => ({ span, decision })));
    return [
      ...own('statements').map((index) => {
        const { start, headEnd } = at.unit.statements[index];
        return { start, end: headEnd };
      }),
      // The arms of these decisions are statements, of which only some may have run.
      ...own('arms')
        .filter((index) => !['if', 'switch', 'loop', 'catch'].includes(arms[index].decision.kind))
        .map((index) => arms[index].span),
    ];
  }
}
