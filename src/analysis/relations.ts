/** Which lines could be behind a clue. */
import { addTo } from '../common/group-by';
import type { Unit } from '../graph/unit';
import type { Clue } from './clues';
import type { Line } from './sites';
import { calledAs } from './words';

/** What each relation counts for. A line near the decision counts half as much at 1 statement away, a third at 2. */
const CLOSENESS = {
  /** It holds the clue's last decision. */
  decides: 2,
  /** It is the statement that this outcome, and nothing else, leads into. */
  follows: 2,
  /** It holds the earlier of two. */
  prepares: 1,
  /** Exactly the inputs that show the clue run it. */
  coincides: 1,
  near: 1,
  /** It calls the clue's function by name, or that function is written within it. */
  calls: 1 / 2,
};

export type Relation = keyof typeof CLOSENESS;

export interface Related {
  line: Line;
  relation: Relation;
  closeness: number;
}

export class LineIndex {
  private readonly bySignature = new Map<number, Line[]>();
  private readonly byCallee = new Map<string | Unit | undefined, Line[]>();

  constructor(lines: Line[]) {
    for (const line of lines) {
      const { sites, tokens, holds } = line;
      for (const signature of new Set(sites.map((site) => site.signature)))
        addTo(this.bySignature, signature, line);
      const names = tokens.filter((_, index) => tokens[index + 1] === '(');
      for (const callee of new Set([...names, ...holds])) addTo(this.byCallee, callee, line);
    }
  }

  /** Each line once, by its closest relation. */
  relatedTo({ event, unit, outcomes }: Clue): Related[] {
    const related = new Map<Line, Related>();
    const relate = (line: Line, relation: Relation, distance = 0): void => {
      const closeness = CLOSENESS[relation] / (1 + distance);
      if (closeness > (related.get(line)?.closeness ?? 0)) related.set(line, { line, relation, closeness });
    };
    const [last, earlier] = outcomes.map(({ site }) => site.line!).reverse();
    if (last) relate(last, 'decides');
    const next = last && unit.lines[last.position + 1];
    if (next?.sites[0].signature === event.signature) relate(next, 'follows');
    if (earlier) relate(earlier, 'prepares');
    for (const line of this.bySignature.get(event.signature) ?? []) relate(line, 'coincides');
    if (last) for (const line of unit.lines) relate(line, 'near', Math.abs(line.position - last.position));
    for (const callee of [calledAs(unit.at.unit), unit.at.unit]) {
      for (const line of this.byCallee.get(callee) ?? []) if (line.at !== unit.at) relate(line, 'calls');
    }
    return [...related.values()];
  }
}
