/** The source's flow of values within one function, worked out once for each step that is asked about. */
import { ARGUMENTS_STEP, type FunctionInfo, RESULT_STEP, type StepInfo } from './table';

/** Keeps the work for one step small, whatever the size of its function. */
const MAX_SOURCES = 200;

/** The steps of the same function that flow into some steps, themselves included. */
export function sourcesOf(steps: StepInfo[], starts: number[], withGuards: boolean): number[] {
  const sources = new Set(starts);
  for (const index of sources) {
    if (sources.size > MAX_SOURCES) break;
    const { uses, guard } = steps[index];
    for (let at = 0; at < uses.length; at += 2) if (uses[at] === 0) sources.add(uses[at + 1]);
    if (withGuards && guard !== undefined) sources.add(guard);
  }
  return [...sources];
}

export class Flow {
  /** The steps that can hold reads: variables hold none. */
  readonly steps: number[];
  readonly usesArguments: boolean;
  /** Pairs: how many functions outwards, and which step there. */
  readonly outer: number[] = [];

  constructor(all: StepInfo[], sources: number[]) {
    this.steps = sources.filter((index) => index > RESULT_STEP && all[index].line > 0);
    this.usesArguments = sources.includes(ARGUMENTS_STEP);
    const seen = new Set<string>();
    for (const { uses } of sources.map((index) => all[index])) {
      for (let at = 0; at < uses.length; at += 2) {
        const key = `${uses[at]} ${uses[at + 1]}`;
        if (uses[at] > 0 && !seen.has(key)) this.outer.push(uses[at], uses[at + 1]);
        seen.add(key);
      }
    }
  }
}

export interface StepFlows {
  /** What its values are computed from. */
  values: Flow;
  /** What decides that it, or any of those, runs. */
  checks: Flow;
  /** What decides that it runs itself. */
  guards: Flow;
}

/** A function's table in the form that its frames use. */
export class FunctionFlows {
  readonly resultSteps: number[];
  readonly size: number;
  readonly isContinuation: boolean;
  private readonly known: (StepFlows | undefined)[];

  constructor(readonly info: FunctionInfo) {
    this.resultSteps = new Flow(info.steps, sourcesOf(info.steps, [RESULT_STEP], true)).steps;
    this.size = info.steps.length;
    this.isContinuation = info.role === 'continuation';
    this.known = info.steps.map(() => undefined);
  }

  of(step: number): StepFlows {
    return (this.known[step] ??= this.workOut(step));
  }

  private workOut(step: number): StepFlows {
    const { steps } = this.info;
    const values = sourcesOf(steps, [step], false);
    const guardsOf = (guarded: number[]): Flow =>
      new Flow(
        steps,
        sourcesOf(
          steps,
          guarded.flatMap((index) => steps[index].guard ?? []),
          true,
        ),
      );
    return { values: new Flow(steps, values), checks: guardsOf(values), guards: guardsOf([step]) };
  }
}
