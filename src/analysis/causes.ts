/** Which findings merely follow from others. Profiles hold no calls, so this goes by the source's names. */
import { getOrAdd } from '../common/get-or-add';
import { addTo, groupBy } from '../common/group-by';
import type { Span } from '../common/lines';
import { remembered } from '../common/remembered';
import type { Ending } from '../graph/graph';
import { pathsOf } from '../graph/paths';
import type { DecisionKind, Unit } from '../graph/unit';
import { RAN_BY, type UnitContrast } from './contrast';
import type { Finding } from './findings';
import { calledAs, tokensOf } from './words';

/** A function can have any number of path findings, so only the best are looked into as effects. */
const PATHS_TRACED = 1000;

/**
 * Maps each caused finding to the first finding, in the given order, that leads to it:
 * - a finding in a function, to the finding whose own code names or holds that function;
 * - an interruption, to the finding in the function that the exception came from;
 * - a start that only B has, such as a loop's second round, to the finding whose path ends there.
 */
export function findCauses(
  findings: Finding[],
  inputsOf: (finding: Finding) => string[],
): Map<Finding, Finding> {
  const traced = findings.filter(({ kind }, index) => kind !== 'path' || index < PATHS_TRACED);
  const links = [calleeLinks(traced), exceptionLinks(traced), startLinks(traced)];
  const inputSets = new Map<Finding, Set<string>>();
  /** A call may have several causes; a path that the cause's inputs don't all account for has its own. */
  const accountsFor = (cause: Finding, effect: Finding): boolean => {
    const names = getOrAdd(inputSets, cause, () => new Set(inputsOf(cause)));
    const isOwnPath = effect.kind === 'path' && effect.at !== cause.at;
    return inputsOf(effect)[isOwnPath ? 'every' : 'some']((name) => names.has(name));
  };
  const effects = new Map(
    findings.map((cause) => [
      cause,
      links
        .flatMap((effectsOf) => effectsOf(cause))
        .filter((effect) => effect !== cause && accountsFor(cause, effect)),
    ]),
  );

  const caused = new Set([...effects.values()].flat());
  const causes = new Map<Finding, Finding>();
  const reached = new Set<Finding>();
  // Those that nothing leads to come first; the rest matter only where findings lead to each other.
  for (const root of [...findings.filter((finding) => !caused.has(finding)), ...findings]) {
    if (reached.has(root)) continue;
    reached.add(root);
    const queue = [root];
    for (const cause of queue) {
      for (const effect of effects.get(cause)!) {
        if (reached.has(effect)) continue;
        reached.add(effect);
        causes.set(effect, root);
        queue.push(effect);
      }
    }
  }
  return causes;
}

/** Gives the findings that one finding may lead to. */
type Links = (cause: Finding) => Finding[];

function calleeLinks(findings: Finding[]): Links {
  const byName = groupBy(findings, ({ at }) => calledAs(at.unit));
  const byParent = groupBy(findings, ({ at }) => at.file.units[at.unit.parent]);
  const armsOf = remembered(({ decisions }: Unit) =>
    decisions.flatMap(({ kind, arms }) => arms.map((span) => ({ span, kind }))),
  );
  return (cause) => {
    const spans = ownCode(cause, armsOf(cause.at.unit));
    const named = [...namesIn(cause.at, spans)].flatMap((name) => byName.get(name) ?? []);
    const held = (byParent.get(cause.at.unit) ?? []).filter(({ at: { unit } }) =>
      spans.some(({ start, end }) => start <= unit.start && unit.end <= end),
    );
    return [...named, ...held].filter(
      ({ at, kind }) => at !== cause.at && (kind === 'rate') === (cause.kind === 'rate'),
    );
  };
}

function exceptionLinks(findings: Finding[]): Links {
  const interruptions = findings.filter(
    ({ kind, prefix }) => kind === 'path' && prefix.at(-1)!.outcome === 'interrupted',
  );
  const byCallee = new Map<string | undefined, Finding[]>();
  for (const each of interruptions)
    for (const name of namesIn(each.at, [each.span])) addTo(byCallee, name, each);
  return ({ kind, at, paths }) => {
    const endsIn = (ending: Ending): boolean =>
      kind === 'path' && paths.some((path) => path.ending === ending);
    // A new `throw` accounts for the callers that it passes through, whatever they call it.
    const callers = endsIn('throw')
      ? interruptions
      : endsIn('interrupted')
        ? byCallee.get(calledAs(at.unit))
        : [];
    return (callers ?? []).filter((effect) => effect.at !== at);
  };
}

function startLinks(findings: Finding[]): Links {
  const laterStarts = groupBy(
    findings.filter(({ depths }) => depths?.at(-1) === 0),
    ({ at }) => at,
  );
  return ({ kind, at, paths }) =>
    (kind === 'path' ? (laterStarts.get(at) ?? []) : []).filter(({ paths: [first] }) => {
      const start = pathsOf(at.unit).graph.starts[first.start];
      return paths.some(({ ending }) => ending === start.kind);
    });
}

function namesIn({ file }: UnitContrast, spans: Span[]): Set<string> {
  return new Set(spans.flatMap(({ start, end }) => tokensOf(file.source.slice(start, end))));
}

/** The code of a finding's paths that sets it apart: what A never ran, or for a rate, all of it. */
function ownCode({ kind, at, paths }: Finding, arms: { span: Span; kind: DecisionKind }[]): Span[] {
  if (kind === 'rate') return pathsOf(at.unit).ranges(paths[0].number);
  const ran = kind === 'call' ? at.b : paths;
  const own = (part: 'statements' | 'arms'): number[] => {
    const only = new Set<number>();
    const ranBy = at[part];
    for (const path of ran) for (const index of path[part]) if (ranBy[index] === RAN_BY.b) only.add(index);
    return [...only];
  };
  return [
    ...own('statements').map((index) => {
      const { start, headEnd } = at.unit.statements[index];
      return { start, end: headEnd };
    }),
    // The arms of these decisions are statements, of which only some may have run.
    ...own('arms')
      .filter((index) => !['if', 'switch', 'loop', 'catch'].includes(arms[index].kind))
      .map((index) => arms[index].span),
  ];
}
