/** One function as the ranking sees it: its lines, and the outcomes that its decisions had. */
import { getOrAdd } from '../common/get-or-add';
import { groupBy } from '../common/group-by';
import type { Span } from '../common/lines';
import type { Step } from '../graph/decode';
import type { Statement } from '../graph/unit';
import type { Contrast, RanPath, UnitContrast } from './contrast';
import { Event, measure } from './events';
import { armStep, stepOutcome, stepSpan, tokensOf } from './words';

/** A statement or a condition: the event of reaching it. */
export class Site extends Event {
  /** Set once the sites are measured, if B reached it. */
  line?: Line;

  constructor(readonly span: Span) {
    super();
  }
}

/** A condition coming out one way, or a statement being interrupted. */
export class Outcome extends Event {
  constructor(
    readonly site: Site,
    readonly label: string,
  ) {
    super();
  }
}

/** The statements that start on one line, with all their conditions, wherever those stand. */
export interface Line {
  at: UnitContrast;
  number: number;
  /** Its place among the function's lines that B ran. */
  position: number;
  sites: Site[];
  tokens: string[];
  /** The functions that are written within it. */
  holds: UnitContrast['unit'][];
}

export class UnitSites {
  readonly called = new Event();
  readonly statements = new Map<number, Site>();
  readonly conditions = new Map<number, Site>();
  readonly outcomes = new Map<number, Outcome>();
  readonly lines: Line[] = [];
  /** All that either side ran, B's first. */
  readonly paths: RanPath[];
  private readonly pathless: boolean;

  constructor(
    readonly at: UnitContrast,
    contrast: Contrast,
  ) {
    this.pathless = contrast.pathless;
    this.paths = [...at.b, ...at.a.filter(({ id }) => contrast.b.totals.inputs[id] === 0)];
    measure(contrast, this.paths, (path) => this.eventsOn(path));
  }

  /** Worked out at each call: kept for all paths, they would be most of a comparison's memory. */
  eventsOn(path: RanPath): Event[] {
    const events = [this.called];
    for (const index of path.statements) events.push(this.statementSite(index));
    for (const outcome of this.outcomesOn(path)) events.push(outcome, outcome.site);
    return events;
  }

  /** In the order that the path took them. */
  outcomesOn({ arms, steps }: RanPath): Outcome[] {
    if (this.pathless) return arms.map((arm) => this.armOutcome(arm));
    const outcomes: Outcome[] = [];
    for (const step of steps)
      if (step.kind === 'decision' || step.statement >= 0) outcomes.push(this.stepOutcome(step));
    return outcomes;
  }

  /** `inner` are the functions written directly within this one. */
  findLines(inner: UnitContrast['unit'][]): void {
    const { file } = this.at;
    const ran = [...this.statements.values(), ...this.conditions.values()]
      .filter(({ inB }) => inB > 0)
      .sort((x, y) => x.span.start - y.span.start || y.span.end - x.span.end);
    const outermost: Span[] = [];
    const byLine = groupBy(ran, ({ span }) => {
      if (!(span.start < (outermost.at(-1)?.end ?? 0))) outermost.push(span);
      return file.lines.lineAt(outermost.at(-1)!.start);
    });
    const spansByLine = groupBy(outermost, ({ start }) => file.lines.lineAt(start));
    let next = 0;
    for (const [number, sites] of byLine) {
      const line: Line = { at: this.at, number, position: this.lines.length, sites, tokens: [], holds: [] };
      for (const { start, end } of spansByLine.get(number)!) {
        let text = '';
        let from = start;
        for (; next < inner.length && inner[next].start < end; next++) {
          if (inner[next].start < from) continue;
          line.holds.push(inner[next]);
          text += file.source.slice(from, inner[next].body.start);
          from = inner[next].end;
        }
        line.tokens = line.tokens.concat(tokensOf(text + file.source.slice(from, end)));
      }
      for (const site of sites) site.line = line;
      this.lines.push(line);
    }
  }

  private statementSite(index: number): Site {
    let site = this.statements.get(index);
    if (!site) {
      const { start, headEnd }: Statement = this.at.unit.statements[index];
      this.statements.set(index, (site = new Site({ start, end: headEnd })));
    }
    return site;
  }

  private stepOutcome(step: Step): Outcome {
    const { unit } = this.at;
    const key =
      step.kind === 'decision' ? step.outcome * unit.conditions.length + step.condition : -1 - step.statement;
    let outcome = this.outcomes.get(key);
    if (!outcome) {
      const site =
        step.kind === 'decision'
          ? getOrAdd(this.conditions, step.condition, () => new Site(stepSpan(unit, step)))
          : this.statementSite(step.statement);
      this.outcomes.set(key, (outcome = new Outcome(site, stepOutcome(unit, step))));
    }
    return outcome;
  }

  /** Imported coverage knows arms, but no conditions. */
  private armOutcome(arm: number): Outcome {
    return getOrAdd(this.outcomes, arm, () => {
      const { decision, span, label } = armStep(this.at.unit, arm);
      return new Outcome(
        getOrAdd(this.conditions, decision, () => new Site(span)),
        label,
      );
    });
  }
}
