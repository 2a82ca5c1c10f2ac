import type * as Ast from 'oxc-parser';
import { Lines, type Span } from '../common/lines';
import { remembered } from '../common/remembered';
import { lastAtMost } from '../common/search';
import type { Arm, DecisionKind } from '../graph/unit';
import { childrenOf } from './ast';
import type { Parsed } from './parse';

const HINT =
  /^[\s*]*(istanbul|c8|v8|node:coverage)\s+(?:ignore\s+(next|if|else|file|start|stop)|(disable|enable))\b(?:\s+(\d+))?/;
const UP_TO_CODE = /(?:\s|\/\/.*|\/\*[^]*?\*\/|else\b|finally\b)*/y;

/** The last of these spans, which are sorted by start, that begins by `offset`, if it also holds it. */
function holding<T extends Span>(spans: T[], offset: number): T | undefined {
  const span = spans.at(lastAtMost(spans.length, (index) => spans[index].start, offset));
  return span && span.start <= offset && offset < span.end ? span : undefined;
}

const byStart = (a: Span, b: Span): number => a.start - b.start;

function merged(spans: Span[]): Span[] {
  const apart: Span[] = [];
  for (const { start, end } of spans.sort(byStart)) {
    const last = apart.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else apart.push({ start, end });
  }
  return apart;
}

/** The code that comments such as `istanbul ignore next` leave out of coverage. */
export class Hints {
  ignoresFile = false;
  private spans: Span[] = [];
  /** The starts of `if` statements whose missing `else` is ignored. */
  private readonly missingElses = new Set<number>();
  /** Sorted once for each node, as thousands of hints may lie among the same statements. */
  private readonly sortedChildrenOf = remembered((node: Ast.Node) => childrenOf(node).sort(byStart));

  constructor(
    private readonly source: string,
    private readonly parsed: Parsed,
  ) {
    let lines: Lines | undefined;
    let open: Span | undefined;
    for (const comment of parsed.comments) {
      const match = HINT.exec(comment.value);
      if (!match) continue;
      const [, tool, ignore, toggle, count] = match;
      const hint = ignore ?? toggle;
      if (hint === 'file') this.ignoresFile = true;
      else if (hint === 'start' || hint === 'disable')
        this.spans.push((open ??= { start: comment.start, end: source.length + 1 }));
      else if ((hint === 'stop' || hint === 'enable') && open) [open.end, open] = [comment.end, undefined];
      else if (hint === 'if' || hint === 'else') this.ignoreArm(comment, hint);
      else if (hint === 'next' && tool === 'istanbul') this.ignoreNode(comment);
      else if (hint === 'next') this.ignoreLines(comment, (lines ??= new Lines(source)), tool, count);
    }
    this.spans = merged(this.spans);
  }

  ignores(offset: number): boolean {
    return this.spans.length > 0 && holding(this.spans, offset) !== undefined;
  }

  ignoresAllOf(span: Span): boolean {
    return this.ignores(span.start) && this.ignores(span.end - 1);
  }

  /** `start` is the decision's. */
  countedArms(kind: DecisionKind, start: number, arms: Arm[]): Arm[] {
    if (this.spans.length === 0 && this.missingElses.size === 0) return arms;
    return arms.filter((arm) =>
      arm.start < arm.end ? !this.ignores(arm.start) : !(kind === 'if' && this.missingElses.has(start)),
    );
  }

  private ignoreNode(comment: Span): void {
    const node = this.nodeAfter(comment);
    if (node) this.spans.push(node);
  }

  private ignoreArm(comment: Span, arm: 'if' | 'else'): void {
    const node = this.nodeAfter(comment);
    if (node?.type !== 'IfStatement') return;
    const body = arm === 'if' ? node.consequent : node.alternate;
    if (body) this.spans.push(body);
    else this.missingElses.add(node.start);
  }

  /** c8 counts lines: the next ones after a comment on a line of its own, or else the comment's. */
  private ignoreLines(comment: Span, lines: Lines, tool: string, count: string | undefined): void {
    const line = lines.lineAt(comment.start);
    const start = lines.offsetAt({ line, column: 0 });
    const standsFirst = !/\w/.test(this.source.slice(start, comment.start));
    const last = standsFirst ? lines.lineAt(comment.end) + Number(count ?? 1) : line;
    const endsLine = /^\s*$/.test(
      this.source.slice(comment.end, lines.offsetAt({ line: line + 1, column: 0 })),
    );
    // Vitest reads the same words as "the next node".
    if (tool === 'v8' && count === undefined && (standsFirst || !endsLine)) this.ignoreNode(comment);
    else this.spans.push({ start, end: lines.offsetAt({ line: last + 1, column: 0 }) });
  }

  /** The largest node that begins with the first code after the comment. */
  private nodeAfter(comment: Span): Ast.Node | undefined {
    UP_TO_CODE.lastIndex = comment.end;
    UP_TO_CODE.test(this.source);
    const offset = UP_TO_CODE.lastIndex;
    let node: Ast.Node | undefined = this.parsed.program;
    do node = holding(this.sortedChildrenOf(node), offset);
    while (node && node.start < offset);
    return node;
  }
}
