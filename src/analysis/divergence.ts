import { getOrAdd } from '../common/get-or-add';
import { groupBy } from '../common/group-by';
import type { Span } from '../common/lines';
import { remembered } from '../common/remembered';
import { pathsOf } from '../graph/paths';
import { findCauses } from './causes';
import type { Divergence, PrefixStep, Suspect } from './comparison';
import { type Contrast, idsOf, type RanPath, type Side, type UnitContrast } from './contrast';
import { evidenceWords } from './evidence';
import { type Finding, findingsIn, rateRatio } from './findings';
import { keyDepthsAgainst } from './partings';
import { counted } from './words';

/** The most names that one finding lists; `inputCounts` has the true number. */
const NAMES_LISTED = 1000;
/** One long loop makes a finding of every path in it, so only the steepest rates are kept. */
const RATES_LISTED = 100;
/** Key steps take a pass over A's paths, so only the findings that someone may read get them. */
const EXPLAINED = 100;

/** B's findings, best first. `suspects` order them, so that both lists tell one story. */
export function divergencesOf(contrast: Contrast, suspects: Suspect[]): Divergence[] {
  const found = groupBy(
    contrast.units.flatMap((at) => findingsIn(contrast, at)),
    ({ kind }) => kind,
  );
  const [paths, calls, allRates] = (['path', 'call', 'rate'] as const).map((kind) => found.get(kind) ?? []);
  const rates = heaviestFirst(allRates, ({ paths: [path] }) => rateRatio(contrast, path.id)).slice(
    0,
    RATES_LISTED,
  );
  const results = countFindings(contrast, [...paths, ...calls, ...rates]);
  const suspicionOf = suspicion(suspects);
  const weightOf = (finding: Finding): number =>
    suspicionOf(finding) * results.get(finding)!.inputCounts[contrast.b.name];
  const findings = [...heaviestFirst([...paths, ...calls], weightOf), ...rates];

  const causes = findCauses(findings, (finding) => results.get(finding)!.inputs);
  const roots = findings.filter((finding) => !causes.has(finding));
  const indexes = new Map(roots.map((root, index) => [root, index]));
  const markKeySteps = keyStepMarker();
  return [...roots, ...causes.keys()].map((finding, index) => {
    const divergence = results.get(finding)!;
    if (index < EXPLAINED) markKeySteps(finding);
    divergence.summary = summaryOf(contrast, divergence);
    if (causes.has(finding)) divergence.causedBy = indexes.get(causes.get(finding)!);
    return divergence;
  });
}

function heaviestFirst(findings: Finding[], weightOf: (finding: Finding) => number): Finding[] {
  const weights = new Map(findings.map((finding) => [finding, weightOf(finding)]));
  return findings.toSorted((x, y) => weights.get(y)! - weights.get(x)!);
}

/** The score of a finding's own statement plus the scores of all lines in its function. */
function suspicion(suspects: Suspect[]): (finding: Finding) => number {
  const scores = new Map(suspects.map(({ file, line, score }) => [`${line} ${file}`, score]));
  const totals = new Map<UnitContrast, number>();
  return ({ at, span }) => {
    const { file, unit } = at;
    const lineOf = ({ start }: Span): number => file.lines.lineAt(start);
    const scoreOf = (line: number): number => scores.get(`${line} ${file.path}`) ?? 0;
    const statement = unit.statements.findLast(
      ({ start, headEnd }) => start <= span.start && span.start < headEnd,
    );
    const inFunction = getOrAdd(totals, at, () =>
      [...new Set(unit.statements.map(lineOf))].reduce((sum, line) => sum + scoreOf(line), 0),
    );
    return scoreOf(lineOf(statement ?? span)) + inFunction;
  };
}

function countFindings({ a, b, pathless }: Contrast, findings: Finding[]): Map<Finding, Divergence> {
  const bySet = (inA: number, inB: number): Record<string, number> => ({ [a.name]: inA, [b.name]: inB });
  return new Map(
    findings.map((finding) => {
      const { kind, at, span, prefix, paths, instead, nearest } = finding;
      const ids = idsOf(paths);
      const ofB = b.runners.ofAny(ids).sort((x, y) => x - y);
      const divergence: Divergence = {
        file: at.file.path,
        line: at.file.lines.lineAt(span.start),
        function: at.unit.name,
        kind,
        summary: '',
        counts: bySet(runsOf(a, paths), runsOf(b, paths)),
        inputCounts: bySet(a.runners.ofAny(ids).length, ofB.length),
        ...(!pathless && kind !== 'call' && { start: startOf(finding) }),
        prefix,
        inputs: ofB.slice(0, NAMES_LISTED).map((input) => b.inputs[input].name),
        instead: instead.map(({ step, paths }) => ({
          ...step,
          inputs: a.runners.ofAny(idsOf(paths)).length,
          count: runsOf(a, paths),
        })),
        fileIndex: at.fileIndex,
        unitIndex: at.unitIndex,
        span,
        pathIds: pathless ? [] : ids,
        ...(nearest && { nearestPathId: nearest.id }),
      };
      return [finding, divergence];
    }),
  );
}

function runsOf({ totals }: Side, paths: RanPath[]): number {
  return paths.reduce((sum, { id }) => sum + totals.runs[id], 0);
}

function startOf({ at, paths }: Finding): Divergence['start'] {
  const { kind, at: offset } = pathsOf(at.unit).graph.starts[paths[0].start];
  return { kind, line: at.file.lines.lineAt(offset) };
}

function keyStepMarker(): (finding: Finding) => void {
  const keyDepthsIn = remembered((at: UnitContrast) => keyDepthsAgainst(at.a));
  return ({ at, prefix, depths, paths }) => {
    if (!depths) return;
    const key = keyDepthsIn(at)(paths[0], depths);
    depths.forEach((depth, index) => {
      if (key.has(depth)) prefix[index].key = true;
    });
  };
}

function summaryOf(contrast: Contrast, divergence: Divergence): string {
  const { a, b } = contrast;
  const { kind, start, prefix, counts, inputCounts } = divergence;
  const evidence = (verb: string): string =>
    evidenceWords(a, inputCounts[a.name], b, inputCounts[b.name], verb);
  if (kind === 'call') return `${evidence('run')} \`${divergence.function}\``;
  const round =
    start?.kind === 'loop' && prefix[0]?.outcome !== 'again' ? ', once a loop has come round' : '';
  if (kind === 'path') return `${evidence('take')} ${prefixWords(prefix)}${round}`;
  const [rateA, rateB] = [a, b].map(({ name, weight }) =>
    (counts[name] / weight).toLocaleString('en-US', { maximumSignificantDigits: 3 }),
  );
  const what = prefix.length > 0 ? `the path with ${prefixWords(prefix)}` : `\`${divergence.function}\``;
  return `${what} runs ${rateB} times per input in "${b.name}" against ${rateA} in "${a.name}"`;
}

/** The last step, after at most two earlier ones: the key ones if any, else the latest. */
function prefixWords(prefix: PrefixStep[]): string {
  const words = ({ text, outcome }: PrefixStep): string => `\`${text}\` ${outcome}`;
  const earlier = prefix.slice(0, -1);
  const key = earlier.filter((step) => step.key);
  const told = (key.length > 0 && earlier.length > 2 ? key : earlier).slice(-2).map(words);
  if (told.length < earlier.length) told.push(counted(earlier.length - told.length, 'other decision'));
  const after = told.length > 2 ? `${told[0]}, ${told[1]}, and ${told[2]}` : told.join(' and ');
  return words(prefix.at(-1)!) + (after && ` after ${after}`);
}
