/** The three kinds of finding, before they are counted, ordered and put into words. */
import { groupBy } from '../common/group-by';
import type { Span } from '../common/lines';
import { remembered } from '../common/remembered';
import { pathsOf } from '../graph/paths';
import type { DivergenceKind, PrefixStep } from './comparison';
import { type Contrast, idsOf, type RanPath, type Side, type UnitContrast } from './contrast';
import { isCall } from './counts';
import { findPartings, nearestPath, prefixStep, stepAt, toldDepths } from './partings';
import { armStep } from './words';

/** The ratio of runs per input from which a shared path is a finding, as in the paper. */
const RATE_RATIO = 100;
/** In a large `switch`, each of B's cases would otherwise list all of A's. */
const WAYS_LISTED = 10;

export interface Finding {
  kind: DivergenceKind;
  at: UnitContrast;
  span: Span;
  prefix: PrefixStep[];
  /** Where in the first path's route the prefix's steps lie; only for a parting of paths. */
  depths?: number[];
  /** B's paths that show it, the one that most inputs ran first. */
  paths: RanPath[];
  instead: { step: PrefixStep; paths: RanPath[] }[];
  nearest?: RanPath;
}

export function findingsIn(contrast: Contrast, at: UnitContrast): Finding[] {
  if (at.b.length === 0) return [];
  const { inputs } = contrast.b.totals;
  const commonestFirst = (paths: RanPath[]): RanPath[] =>
    paths.toSorted((x, y) => inputs[y.id] - inputs[x.id]);
  if (at.a.length === 0) {
    const calls = at.b.filter(({ number }) => isCall(at.unit, number));
    const paths = commonestFirst(calls.length > 0 ? calls : at.b);
    return [{ kind: 'call', at, span: at.unit.nameSpan, prefix: [], paths, instead: [] }];
  }
  if (contrast.pathless) return armFindings(at);

  const commonest = remembered((others: RanPath[][]) => commonestWays(contrast, others));
  const partings = findPartings(at).map(({ depth, paths: sharing, others: all }): Finding => {
    const others = commonest(all);
    const paths = commonestFirst(sharing);
    const depths = toldDepths(paths[0], depth);
    const prefix = depths.map((each) => stepAt(at, paths[0], each));
    // A's other starts are no alternatives: a call runs several of them.
    const instead =
      depth === 0 ? [] : others.map((group) => ({ step: stepAt(at, group[0], depth), paths: group }));
    const nearest = nearestPath(paths[0], others.flat());
    return { kind: 'path', at, span: prefix.at(-1)!.span, prefix, depths, paths, instead, nearest };
  });
  return [...partings, ...rateFindings(contrast, at)];
}

function commonestWays({ a }: Contrast, ways: RanPath[][]): RanPath[][] {
  if (ways.length <= WAYS_LISTED) return ways;
  const inputsOf = remembered((paths: RanPath[]) => a.runners.ofAny(idsOf(paths)).length);
  return ways.toSorted((x, y) => inputsOf(y) - inputsOf(x)).slice(0, WAYS_LISTED);
}

/** How many times as often B runs a path as A does, per input. */
export function rateRatio({ a, b }: Contrast, id: number): number {
  const runsOf = ({ totals }: Side): number => totals.runs[id];
  return (runsOf(b) * a.weight) / (runsOf(a) * b.weight);
}

function rateFindings(contrast: Contrast, at: UnitContrast): Finding[] {
  return at.b.flatMap((path): Finding | [] => {
    const ratio = rateRatio(contrast, path.id);
    if (ratio === Infinity || (ratio < RATE_RATIO && ratio > 1 / RATE_RATIO)) return [];
    const prefix = toldDepths(path, path.route.length)
      .slice(0, -1)
      .map((depth) => stepAt(at, path, depth));
    const isRound = pathsOf(at.unit).graph.starts[path.start].kind === 'loop';
    const { span } = (isRound ? undefined : prefix.at(-1)) ?? stepAt(at, path, 0);
    return { kind: 'rate', at, span, prefix, paths: [path], instead: [], nearest: path };
  });
}

/** Without paths, a finding is an arm that only B took, of a decision that A reached too. */
function armFindings(at: UnitContrast): Finding[] {
  const { file, unit } = at;
  const armsOf = (
    paths: RanPath[],
  ): { arm: number; decision: number; step: PrefixStep; paths: RanPath[] }[] =>
    [...new Set(paths.flatMap(({ arms }) => arms))].map((arm) => {
      const { decision, span, label } = armStep(unit, arm);
      return {
        arm,
        decision,
        step: prefixStep(file, span, label),
        paths: paths.filter(({ arms }) => arms.includes(arm)),
      };
    });
  const ofA = groupBy(armsOf(at.a), ({ decision }) => decision);
  return armsOf(at.b).flatMap(({ arm, decision, step, paths }): Finding | [] => {
    const instead = ofA.get(decision);
    if (!instead || instead.some((other) => other.arm === arm)) return [];
    return { kind: 'path', at, span: step.span, prefix: [step], paths, instead };
  });
}
