/**
 * A unit's control flow as a person would draw it: decisions and runs of statements, without the graph's
 * joins, and without the edge by which almost any code may throw.
 */
import type { Span } from '../common/lines';
import type { Path } from '../graph/decode';
import type { Edge, Ending, Node, Start } from '../graph/graph';
import { pathsOf } from '../graph/paths';
import { endsSpelledPath } from '../graph/spelled';
import type { Unit } from '../graph/unit';
import { leavesTry, shownCode } from './flow-code';

export interface FlowNode {
  kind: 'start' | 'run' | 'decision' | 'try' | 'catch' | 'end';
  /** The source that it stands for; may be empty. */
  spans: Span[];
  start?: Start;
  condition?: number;
  /** Set where paths finish. */
  ending?: Ending;
}

export interface FlowLink {
  from: FlowNode;
  to: FlowNode;
  /** Index into the outcomes of the decision that it leaves, or -1. */
  outcome: number;
  throws?: true;
}

/** What one path passes. It has links that the flow lacks where it threw in mid-statement. */
export interface FlowRoute {
  nodes: FlowNode[];
  links: FlowLink[];
}

export class Flow {
  readonly nodes: FlowNode[];
  readonly links: FlowLink[];
  /** For starts, forks, handlers and blocks that open a `try`. */
  private readonly owned = new Map<Start | Node, FlowNode>();
  private readonly runs = new Map<Edge | Node, FlowNode>();
  private readonly ends = new Map<Node, FlowNode>();
  private readonly outgoing = new Map<FlowNode, FlowLink[]>();
  /** Nodes that are drawn as part of an earlier one. */
  private readonly absorbed = new Map<FlowNode, FlowNode>();
  private readonly hidden = new Set<FlowLink>();
  private readonly interruptions = new Map<FlowNode, FlowNode>();
  /** By graph node: the first flow node that control meets from there. */
  private readonly entries: (FlowNode | undefined)[] = [];
  private readonly codeOn: (owner: Edge | Node) => Span[];

  constructor(
    private readonly unit: Unit,
    private readonly source: string,
  ) {
    const { starts, nodes } = pathsOf(unit).graph;
    this.codeOn = shownCode(unit, source);
    for (const start of starts) {
      const spans = start.kind === 'entry' && unit.kind === 'function' ? [unit.nameSpan] : [];
      this.owned.set(start, this.add({ kind: 'start', spans, start }));
    }
    for (const node of nodes.toReversed()) this.entries[node.index] = this.enter(node);
    for (const start of starts) this.link(this.owned.get(start)!, this.follow(start.edge));

    const reachable = new Set(starts.map((start) => this.owned.get(start)!));
    for (const node of reachable) for (const { to } of this.outgoing.get(node)!) reachable.add(to);
    const links = [...reachable].flatMap((node) => this.outgoing.get(node)!);
    this.joinRuns(links);
    this.links = links.filter((link) => !this.hidden.has(link));
    for (const link of this.links) link.from = this.drawnAs(link.from);
    const targets = new Set(this.links.map(({ to }) => to));
    this.nodes = [...reachable].filter((node) => node.start || targets.has(node));
  }

  routeOf({ start, route, ending }: Path): FlowRoute {
    let at = this.owned.get(pathsOf(this.unit).graph.starts[start])!;
    let outcome = -1;
    const passed: FlowRoute = { nodes: [at], links: [] };
    const goTo = (to: FlowNode | undefined): void => {
      if (!to) return;
      const link = this.outgoing.get(at)!.find((each) => each.to === to && each.outcome === outcome);
      if (!link || !this.hidden.has(link)) {
        passed.links.push(link ?? this.throwLink(at, to, outcome));
        passed.nodes.push(to);
      }
      at = to;
      outcome = -1;
    };

    let last: Node | undefined;
    for (const { from, edge } of route) {
      // A handler that is passed by is no part of the path.
      if (from && (from.kind !== 'handler' || edge.outcome >= 0)) {
        goTo(this.owned.get(from));
        goTo(this.runs.get(from));
        last = from;
      }
      if (from?.kind === 'fork') outcome = edge.outcome;
      goTo(this.runs.get(edge));
      if (edge.to?.kind === 'end') last = edge.to;
    }
    goTo(ending === 'interrupted' ? this.interruptionAfter(this.drawnAs(at)) : this.ends.get(last!));
    return passed;
  }

  private enter(node: Node): FlowNode | undefined {
    const { kind, edges, condition } = node;
    if (kind === 'join') return this.follow(edges[0]);
    if (kind === 'block' || kind === 'end') return this.enterBlock(node);
    const ways = kind === 'fork' ? edges : edges.slice(1);
    if (ways.length === 0) return undefined;
    const spans = [this.unit.conditions[condition]];
    const drawn = this.add({ kind: kind === 'fork' ? 'decision' : 'catch', spans, condition });
    for (const edge of ways) this.link(drawn, this.follow(edge), kind === 'fork' ? edge.outcome : -1);
    this.owned.set(node, drawn);
    return drawn;
  }

  private enterBlock(node: Node): FlowNode | undefined {
    const { edges, ending } = node;
    const handler = edges[0]?.to ? this.owned.get(edges[0].to) : undefined;
    let next = handler;
    if (edges[1]) next = this.follow(edges[1]);
    else if (endsSpelledPath(node) || !handler) {
      // A loop's end and the start that takes over from it are one node, which closes the cycle.
      const resumed = this.owned.get(pathsOf(this.unit).graph.starts[node.condition]);
      next = resumed ?? (ending === 'interrupted' ? undefined : this.add({ kind: 'end', spans: [], ending }));
      if (next) this.ends.set(node, next);
    }
    if (!node.opensTry) return next;

    const drawn = this.add({ kind: 'try', spans: [] });
    this.link(drawn, this.runBefore(node, next));
    this.link(drawn, handler);
    this.owned.set(node, drawn);
    return drawn;
  }

  private follow(edge: Edge): FlowNode | undefined {
    return this.runBefore(edge, edge.to ? this.entries[edge.to.index] : undefined);
  }

  private runBefore(owner: Edge | Node, next: FlowNode | undefined): FlowNode | undefined {
    const spans = this.codeOn(owner);
    if (spans.length === 0) return next;
    const run = this.add({ kind: 'run', spans });
    this.runs.set(owner, run);
    this.link(run, next);
    return run;
  }

  private add(node: FlowNode): FlowNode {
    this.outgoing.set(node, []);
    return node;
  }

  private link(from: FlowNode, to: FlowNode | undefined, outcome = -1): void {
    if (to)
      this.outgoing.get(from)!.push({ from, to, outcome, ...(to.kind === 'catch' && { throws: true }) });
  }

  /** Runs that always follow one another become one, and `return x` needs no box after it. */
  private joinRuns(links: FlowLink[]): void {
    const arrivals = new Map<FlowNode, number>();
    for (const { to } of links) arrivals.set(to, (arrivals.get(to) ?? 0) + 1);
    for (const link of links) {
      const { from, to } = link;
      if (from.kind !== 'run') continue;
      const head = this.drawnAs(from);
      if (to.kind === 'run' && arrivals.get(to) === 1 && !leavesTry(this.unit, from.spans[0], to.spans[0])) {
        head.spans.push(...to.spans);
        this.absorbed.set(to, head);
        this.hidden.add(link);
      } else if (to.kind === 'end' && this.source.startsWith(to.ending!, head.spans.at(-1)!.start)) {
        head.ending = to.ending;
        this.hidden.add(link);
      }
    }
  }

  private drawnAs(node: FlowNode): FlowNode {
    return this.absorbed.get(node) ?? node;
  }

  /** Kept, so that two paths that throw at one place share the link. */
  private throwLink(from: FlowNode, to: FlowNode, outcome: number): FlowLink {
    const link: FlowLink = { from: this.drawnAs(from), to, outcome, throws: true };
    this.outgoing.get(from)!.push(link);
    return link;
  }

  private interruptionAfter(node: FlowNode): FlowNode {
    let end = this.interruptions.get(node);
    if (!end) this.interruptions.set(node, (end = { kind: 'end', spans: [], ending: 'interrupted' }));
    return end;
  }
}
