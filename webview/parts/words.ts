/** Paths and decisions in the source's own words. */
import type { Choice } from '../../src/analysis/untested-search';
import { sourceWords, stepOutcome, stepSpan } from '../../src/analysis/words';
import type { Step } from '../../src/graph/decode';
import type { Ending, StartKind } from '../../src/graph/graph';
import { pathsOf } from '../../src/graph/paths';
import { type Child, h } from '../dom';
import type { Code, Report, UnitAddress } from '../report';

const MOST_STEPS = 6;

const START_WORDS: Record<StartKind, string> = {
  entry: 'from the start',
  loop: 'repeating the loop',
  finally: 'from the finally block',
  catch: 'from the catch block',
  cut: 'going on',
  aside: 'in the expression',
};

const ENDING_WORDS: Partial<Record<Ending, string>> = {
  throw: 'throws',
  loop: 'loops',
  finally: 'on to finally',
  cut: 'on to the next piece',
};

/** Sentences from the analyses put source between backticks. */
export function prose(text: string): Child {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 === 1 ? h('code', {}, part) : part));
}

export function sentence(text: string): Child {
  return prose(text.charAt(0).toUpperCase() + text.slice(1));
}

export function joined(parts: Child[], separator: string): Child {
  return parts.map((part, index) => [index > 0 && separator, part]);
}

export function decision(condition: string, outcome: string): HTMLElement {
  return h('span.step', {}, h('code', {}, condition), ' ', h('b', {}, outcome));
}

function stepInWords({ source, unit }: Code, step: Step): HTMLElement {
  return decision(sourceWords(source, stepSpan(unit, step)), stepOutcome(unit, step));
}

/** For lists, where a file's folders would take most of the room. */
export function shortPlace({ file, line }: { file: string; line: number }): HTMLElement {
  return h('span.hint', { title: `${file}:${line}` }, `${file.slice(file.lastIndexOf('/') + 1)}:${line}`);
}

export function inputName(name: string): HTMLElement {
  return h('q.one-line', { title: name }, name);
}

/** How a path begins, unless it is by a call. */
export function startHint(code: Code, start: number): Child {
  return (
    pathsOf(code.unit).graph.starts[start].kind !== 'entry' && h('span.hint', {}, startInWords(code, start))
  );
}

function startInWords({ unit, lines }: Code, start: number): string {
  const { kind, at } = pathsOf(unit).graph.starts[start];
  return START_WORDS[kind] + (kind === 'entry' ? '' : ` at line ${lines.lineAt(at)}`);
}

export function choiceInWords(code: Code, choice: Choice): Child {
  if (choice.kind === 'start') return startInWords(code, choice.start);
  if (choice.kind === 'decision') return stepInWords(code, choice);
  return `nothing caught at line ${code.lines.lineAt(code.unit.conditions[choice.condition].start)}`;
}

export const stepKey = (step: Step): string =>
  step.kind === 'decision' ? `${step.condition}:${step.outcome}` : `!${step.statement}`;

/** Words a unit's paths, by id. A long one is told by its rarest decisions, since those set it apart. */
export function pathWords(report: Report, address: UnitAddress): (id: number) => Child {
  const code = report.code(address);
  const takers = new Map<string, number>();
  for (const id of report.pathIdsIn(address)) {
    for (const key of report.decode(id).steps.map(stepKey)) takers.set(key, (takers.get(key) ?? 0) + 1);
  }
  const rarity = (step: Step): number => takers.get(stepKey(step)) ?? 0;
  return (id) => {
    const { start, steps, ending } = report.decode(id);
    const told = new Set(steps.toSorted((a, b) => rarity(a) - rarity(b)).slice(0, MOST_STEPS));
    const aside = (text: string): HTMLElement => h('span.hint', {}, text);
    const parts = [
      startHint(code, start),
      ...steps.map((step, index) =>
        told.has(step) ? stepInWords(code, step) : (index === 0 || told.has(steps[index - 1])) && aside('…'),
      ),
      steps.length === 0 && aside('no decisions'),
      ENDING_WORDS[ending] && aside(ENDING_WORDS[ending]),
    ];
    return h('span.steps', {}, joined(parts.filter(Boolean), ' '));
  };
}
