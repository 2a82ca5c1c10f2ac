import type { Input, Profile } from '../profile/profile';
import type { Suspect } from './comparison';
import { type Contrast, contrastOf } from './contrast';
import { evidenceWords } from './evidence';
import { addTo, GroupCounter } from './tally';

/** One entry for each line that a failing input ran, the likeliest to be at fault first. */
export function rankSuspects(profile: Profile, passing: Input[], failing: Input[]): Suspect[] {
  return suspectsOf(
    contrastOf(profile, { name: 'passed', inputs: passing }, { name: 'failed', inputs: failing }),
  );
}

export function suspectsOf({ profile, a, b, units }: Contrast): Suspect[] {
  const byLine = new Map<string, number[]>();
  for (const { file, unit, a: ofA, b: ofB } of units) {
    for (const { id, statements, steps } of new Set([...ofA, ...ofB])) {
      const spans = [
        ...statements.map((index) => unit.statements[index]),
        ...steps.flatMap((step) => (step.kind === 'decision' ? unit.conditions[step.condition] : [])),
      ];
      for (const { start } of spans) addTo(byLine, `${file.lines.lineAt(start)} ${file.path}`, id);
    }
  }
  const counter = new GroupCounter(profile, [...byLine.values()]);
  const [inA, inB] = [a, b].map(({ inputs }) => counter.totals(inputs).inputs);
  return [...byLine.keys()]
    .map((key, index) => ({
      file: key.slice(key.indexOf(' ') + 1),
      line: parseInt(key),
      score: Math.sqrt(inB[index] ** 2 / (b.inputs.length * (inA[index] + inB[index]))),
      reason: evidenceWords(a, inA[index], b, inB[index], 'run this line'),
    }))
    .filter(({ score }) => score > 0)
    .sort((x, y) => y.score - x.score);
}
