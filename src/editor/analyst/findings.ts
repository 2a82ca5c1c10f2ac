import type { Comparison, Divergence, DivergenceKind } from '../../analysis/comparison';
import { formatCount } from '../../analysis/figures';
import { counted, sourceWords } from '../../analysis/words';
import { isFragment } from '../../graph/fragments';
import { MOST_DIVERGENCES } from '../../report/page/data';
import type { PathAddress } from '../../report/page/protocol';
import type { Spot } from './spots';
import type { Some, Subject } from './subject';

const MOST_FINDINGS = 200;
const MOST_STEPS = 40;
const MOST_SUSPECTS = 30;

export interface Finding {
  /** Its rank, from 0. */
  index: number;
  kind: DivergenceKind;
  function: string;
  /** The whole function. */
  within: Spot;
  spot: Spot;
  summary: string;
  /** Such as `3 of 4 against 0 of 20`. */
  evidence: string;
  causedBy?: number;
  /** One of the second set's paths through it, and the first set's most similar one. */
  path?: PathAddress;
  nearest?: PathAddress;
  /** The last steps of the prefix, and how many come before them. */
  steps: { text: string; outcome: string; spot: Spot }[];
  earlierSteps: number;
  /** What the first set did there, such as `false (20 inputs)`. */
  instead: string;
}

export interface SuspectLine {
  spot: Spot;
  code: string;
  reason: string;
}

export interface Findings {
  sets: [string, string];
  startWith: Comparison['startWith'];
  divergences: Some<Finding>;
  suspects: SuspectLine[];
  notes: string[];
}

/** What the editor shows of a comparison. Copying all of a large one between threads takes longer than making it. */
export interface Excerpt {
  /** With only the first divergences and suspects. */
  comparison: Comparison;
  total: number;
  /** By file, as JSON: its first divergences. Read them with `divergencesIn`. */
  byFile: string[];
}

type Ranked = Divergence & { index: number };

export function excerptOf(whole: Comparison): Excerpt {
  const { divergences, suspects } = whole;
  const byFile: Ranked[][] = [];
  divergences.forEach((divergence, index) => {
    const own = (byFile[divergence.fileIndex] ??= []);
    // The report's page can ask to debug any that it lists.
    if (own.length < MOST_FINDINGS || index < MOST_DIVERGENCES)
      own.push({ ...divergence, inputs: [], index });
  });
  return {
    comparison: {
      ...whole,
      divergences: divergences.slice(0, MOST_FINDINGS),
      suspects: suspects.slice(0, MOST_SUSPECTS),
    },
    total: divergences.length,
    byFile: byFile.map((own) => JSON.stringify(own)),
  };
}

export function divergencesIn(excerpt: Excerpt | undefined, file: number): Ranked[] {
  return JSON.parse(excerpt?.byFile[file] ?? '[]') as Ranked[];
}

export function findingsOf(subject: Subject, { comparison, total }: Excerpt): Findings {
  const { sets, startWith, divergences, suspects, notes } = comparison;
  const { files } = subject.profile;
  return {
    sets,
    startWith,
    notes: notes.slice(0, 20),
    divergences: {
      items: divergences.map((each, index) => findingOf(subject, comparison, { ...each, index })),
      total,
    },
    suspects: suspects.map(({ file: path, line, reason }) => {
      const file = files.findLastIndex((each) => each.path === path);
      const span = subject.lineSpan(file, line);
      return { spot: subject.spot(file, span), code: sourceWords(files[file].source, span), reason };
    }),
  };
}

export function findingOf(subject: Subject, comparison: Comparison, divergence: Ranked): Finding {
  const { index, kind, fileIndex, prefix, summary, causedBy } = divergence;
  const address = (id: number | undefined): PathAddress | undefined => {
    const path = id === undefined ? undefined : subject.profile.paths[id];
    return path && !isFragment(path.number) ? path : undefined;
  };
  return {
    index,
    kind,
    function: divergence.function,
    within: subject.spot(fileIndex, subject.profile.files[fileIndex].units[divergence.unitIndex]),
    spot: subject.spot(fileIndex, divergence.span),
    summary,
    evidence: evidenceOf(divergence, comparison),
    causedBy,
    path: address(divergence.pathIds[0]),
    nearest: address(divergence.nearestPathId),
    steps: prefix
      .slice(-MOST_STEPS)
      .map(({ text, outcome, span }) => ({ text, outcome, spot: subject.spot(fileIndex, span) })),
    earlierSteps: Math.max(prefix.length - MOST_STEPS, 0),
    instead: divergence.instead
      .map((step) => `${step.outcome} (${counted(step.inputs, 'input')})`)
      .join(', '),
  };
}

function evidenceOf({ kind, counts, inputCounts }: Divergence, { sets: [a, b], sizes }: Comparison): string {
  const rate = (set: string): string => formatCount(Number((counts[set] / sizes[set]).toPrecision(3)));
  const share = (set: string): string => `${formatCount(inputCounts[set])} of ${formatCount(sizes[set])}`;
  return kind === 'rate' ? `${rate(b)} times an input against ${rate(a)}` : `${share(b)} against ${share(a)}`;
}
