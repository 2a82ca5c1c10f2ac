/**
 * Builds a graph and places its probes, in the order in which the code runs.
 *
 * The invariant: whenever code may throw, the register holds the number of the path that would end
 * there. Each probe begins a block, whose throw edge has the value 0. The edges after it need no probe
 * for as long as they are each node's first: they all owe the register the same amount, which the next
 * probe pays. So a probe is placed only where it must be: before something that may throw when there is
 * news to record, and on the other edges of a fork.
 */
import type { Ending, NodeKind, StartKind } from './graph';
import {
  added,
  newEdge,
  newNode,
  type Probe,
  type ProbedEdge,
  type ProbedNode,
  type ProbedStart,
} from './probe';

/** An amount owed that is like no other, so a probe must come before the next fork or join. */
const UNSETTLED = Symbol('unsettled');

/** An edge whose far end is still to be built. */
export interface Flow<Site> {
  edge: ProbedEdge;
  /** Where a probe may go: it runs for this edge alone, and nothing has been able to throw since. */
  site: Site | null;
  /** The handler of the last block, which decides the amount owed. */
  level: ProbedNode | null | typeof UNSETTLED;
  /** Something has happened that the register doesn't show. */
  hasNews: boolean;
  /** The node that the edge leaves. */
  from: ProbedNode;
  /** The edge into the block just begun, until something may throw: marks can go there for free. */
  quiet: ProbedEdge | null;
}

export class FlowBuilder<Site> {
  starts: ProbedStart[] = [];
  nodes: ProbedNode[] = [];
  probes: Probe<Site>[] = [];
  /** Null in code that can't be reached, where all methods do nothing. */
  flow: Flow<Site> | null = null;
  /** Where a throw goes now. */
  handler: ProbedNode | null = null;

  /** Begins a new path. The caller sees to the probe that sets the register. */
  start(kind: StartKind, at: number): ProbedStart {
    const start = { kind, at, edge: newEdge(null, -1) };
    this.starts.push(start);
    this.flow = this.blockAfter(start.edge, this.handler);
    return start;
  }

  offer(site: Site): void {
    if (this.flow) this.flow.site = site;
  }

  /** For a site that costs more than one offered earlier. */
  offerLastResort(site: Site): void {
    if (this.flow) this.flow.site ??= site;
  }

  /** Notes that a statement starts or an arm is taken; `undefined` stands for one that isn't counted. */
  mark(mark: number | undefined, flow: Flow<Site> | null = this.flow): void {
    if (!flow) return;
    const edge = flow.quiet ?? flow.edge;
    if (mark !== undefined) edge.marks = added(edge.marks, mark);
    flow.hasNews ||= !flow.quiet;
  }

  /** Call before anything that may throw, exit, or run other code. */
  mayThrow(level = this.handler): void {
    let { flow } = this;
    if (!flow) return;
    // Inside a pattern there is no site; the news waits for the next one.
    if (flow.level !== level || (flow.hasNews && flow.site)) flow = this.flow = this.probe(flow, level);
    flow.site = flow.quiet = null;
  }

  /** Call before `await` or `yield`, with a site on offer. */
  suspend(): void {
    if (!this.flow) return;
    this.flow = this.probe(this.flow, this.handler, true);
    this.flow.quiet = null;
  }

  /** Ends the path by `return` or `throw`, with a site on offer. */
  finish(ending: Ending): void {
    const { flow } = this;
    if (!flow) return;
    // Whether a `throw` throws, or its operand does, makes no difference.
    const isShown = flow.quiet || (ending === 'throw' && flow.from.kind === 'block' && !flow.hasNews);
    const block = isShown ? flow.from : this.probe(flow, this.handler).from;
    block.ending = ending;
    block.edges.pop();
    this.flow = null;
  }

  /** Opens a fork, and returns its first edge: the one that needs no probe. */
  fork(condition: number, outcome: number): Flow<Site> | null {
    let { flow } = this;
    if (!flow) return null;
    // A probe after a join is also where a graph with too many paths can be cut.
    if (flow.level === UNSETTLED || (flow.from.kind === 'join' && flow.site))
      flow = this.probe(flow, this.handler);
    this.flow = null;
    return this.leave(this.arrive(flow.edge, 'fork', condition), flow.level, true, outcome);
  }

  /** Adds an edge to the fork that `first` leaves. A site must be offered to it. */
  otherOutcome(first: Flow<Site> | null, outcome: number): Flow<Site> | null {
    return first && this.leave(first.from, UNSETTLED, true, outcome);
  }

  join(first: Flow<Site> | null, second: Flow<Site> | null): Flow<Site> | null {
    return first && second ? this.joinLive([first, second]) : (first ?? second);
  }

  joinAll(flows: (Flow<Site> | null)[]): Flow<Site> | null {
    const live = flows.filter((flow) => flow !== null);
    return live.length > 1 ? this.joinLive(live) : (live.pop() ?? null);
  }

  /**
   * Joins the present flow into `match`, which has no site of its own before the join: a switch case
   * that is also fallen into. The present flow makes up the difference, so that one probe serves both.
   */
  fallInto(match: Flow<Site> | null, site: Site): void {
    const { flow } = this;
    this.flow = match;
    if (!flow || !match) return;
    flow.edge.to = this.arrive(match.edge, 'join');
    flow.edge.hasProbe = true;
    this.probes.push({ kind: 'step', site, edge: flow.edge, holds: false, afterJoin: false });
    this.flow = this.leave(flow.edge.to, UNSETTLED, true);
  }

  /** Ends the path here, and returns its last edge for the probe that counts it. */
  end(ending: Ending): ProbedEdge | null {
    const edge = this.flow?.edge ?? null;
    if (edge) this.arrive(edge, 'end').ending = ending;
    this.flow = null;
    return edge;
  }

  /** Sends throws to a new handler, until `closeTry`. A site must be on offer. */
  openTry(condition: number): ProbedNode {
    const handler = newNode('handler', condition);
    handler.edges = [newEdge(this.handler, -1)];
    this.handler = handler;
    if (this.flow) {
      this.flow = this.probe(this.flow, handler);
      this.flow.from.opensTry = true;
    }
    return handler;
  }

  closeTry(handler: ProbedNode): void {
    this.handler = handler.edges[0].to;
    this.nodes.push(handler);
  }

  /** The way into the catch block. A site must be offered to it. */
  caught(handler: ProbedNode, outcome: number): Flow<Site> {
    return this.leave(handler, UNSETTLED, true, outcome);
  }

  /** If all that can be learnt is known at the start, drops the probes, so that one counter is enough. */
  collapseIfStraight(): boolean {
    const isStraight =
      this.starts.length === 1 &&
      this.nodes.every(
        ({ kind, edges }) => kind === 'block' && edges.every(({ marks }) => marks.length === 0),
      );
    if (!isStraight) return false;
    const { ending } = this.nodes.at(-1)!;
    this.nodes = [];
    this.probes = [];
    this.arrive(this.starts[0].edge, 'end').ending = ending;
    return true;
  }

  /** Adds a start that leads, with no register, to one end for each mark; with several, through a fork. */
  tallies(at: number, condition: number, marks: (number | undefined)[]): ProbedStart {
    const start: ProbedStart = { kind: 'aside', at, edge: newEdge(null, -1) };
    this.starts.push(start);
    const fork = this.arrive(start.edge, 'fork', condition);
    marks.forEach((mark, outcome) => {
      this.flow = this.leave(fork, null, false, outcome);
      this.mark(mark);
      this.end('aside');
    });
    return start;
  }

  private joinLive(flows: Flow<Site>[]): Flow<Site> {
    const { handler } = this;
    const join = newNode('join', -1);
    let hasNews = false;
    for (let index = 0; index < flows.length; index++) {
      const flow = flows[index];
      const settled = flow.level === handler ? flow : this.probe(flow, handler);
      settled.edge.to = join;
      hasNews ||= settled.hasNews;
    }
    this.nodes.push(join);
    return this.leave(join, handler, hasNews);
  }

  private probe(flow: Flow<Site>, level: ProbedNode | null, holds = false): Flow<Site> {
    const { site, edge, from } = flow;
    if (!site) throw new Error('A probe is needed where no site was offered.');
    edge.hasProbe = true;
    this.probes.push({ kind: 'step', site, edge, holds, afterJoin: from.kind === 'join' });
    return this.blockAfter(edge, level);
  }

  private blockAfter(edge: ProbedEdge, level: ProbedNode | null): Flow<Site> {
    const block = this.arrive(edge, 'block');
    const onward = newEdge(null, -1);
    block.edges = [newEdge(level, -1), onward];
    return { edge: onward, site: null, level, hasNews: false, from: block, quiet: edge };
  }

  private arrive(edge: ProbedEdge, kind: NodeKind, condition = -1): ProbedNode {
    const node = newNode(kind, condition);
    this.nodes.push(node);
    return (edge.to = node);
  }

  private leave(from: ProbedNode, level: Flow<Site>['level'], hasNews: boolean, outcome = -1): Flow<Site> {
    const edge = newEdge(null, outcome);
    from.edges = added(from.edges, edge);
    return { edge, site: null, level, hasNews, from, quiet: null };
  }
}
