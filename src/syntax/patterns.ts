import type * as Ast from 'oxc-parser';
import { FlowBuilder } from '../graph/flow';
import { emptyAt } from './ast';
import type { Site } from './plan';
import { arm, type Walk } from './walk';

const DEFAULTING = ['missing', 'given'];

type Defaulted = Ast.AssignmentPattern | Ast.AssignmentTargetWithDefault;

interface PatternVisitor {
  code(node: Ast.Node): void;
  defaulted(node: Defaulted): void;
  /** Before each step that may throw. */
  step(): void;
}

/** Visits a pattern in the order in which it is evaluated. */
function visitPattern(node: Ast.Node | null, visitor: PatternVisitor): void {
  if (!node) return;
  switch (node.type) {
    case 'Identifier':
      return;
    case 'ObjectPattern':
    case 'ArrayPattern':
      visitor.step();
      for (const part of node.type === 'ObjectPattern' ? node.properties : node.elements) {
        if (part?.type === 'Property' && part.computed) visitor.code(part.key);
        visitor.step();
        visitPattern(part?.type === 'Property' ? part.value : part, visitor);
        visitor.step();
      }
      return;
    case 'AssignmentPattern': {
      // A property that is assigned to is looked up before its value; a nested pattern comes after.
      const isNested = node.left.type === 'ObjectPattern' || node.left.type === 'ArrayPattern';
      if (!isNested) visitPattern(node.left, visitor);
      visitor.step();
      visitor.defaulted(node);
      return isNested ? visitPattern(node.left, visitor) : undefined;
    }
    case 'RestElement':
      return visitPattern(node.argument, visitor);
    case 'TSParameterProperty':
      return visitPattern(node.parameter, visitor);
    default:
      return visitor.code(node);
  }
}

function addDefault(
  walk: Walk,
  node: Defaulted,
): { marks: (number | undefined)[]; name?: string; site: Site } {
  const { left, right } = node;
  const marks = walk.decision('default', node, [
    arm(DEFAULTING[0], right),
    arm(DEFAULTING[1], emptyAt(right.start)),
  ]);
  const name = left.type === 'Identifier' && left.start === node.start ? left.name : undefined;
  return { marks, name, site: walk.siteBefore(right, name) };
}

/** Walks a pattern in the middle of a unit's code. */
export function walkPattern(walk: Walk, pattern: Ast.Node): void {
  const { flows } = walk;
  visitPattern(pattern, {
    code: (node) => walk.expression(node),
    step: () => flows.mayThrow(),
    defaulted(node) {
      const { marks, name, site } = addDefault(walk, node);
      const { yes: missing, no: given } = walk.fork(node.left, DEFAULTING, 1);
      flows.mark(marks[1], given);
      walk.take(missing, marks[0]);
      flows.offer(site);
      walk.expression(node.right, name);
      flows.mayThrow();
      flows.flow = flows.join(given, flows.flow);
    },
  });
}

/**
 * Walks a pattern that runs before any probe of its body can: a parameter, a catch's or a loop's variable.
 * Nothing runs when a value is given, so each arrival at `bound` counts as given, and a default takes one back.
 */
export function walkPatternAside(walk: Walk, pattern: Ast.Node, bound: Site): void {
  if (pattern.type === 'Identifier') return;
  visitPattern(pattern, {
    code: (node) => void walkAside(walk, node),
    step() {},
    defaulted(node) {
      const { marks, name, site } = addDefault(walk, node);
      const flow = new FlowBuilder<Site>();
      const start = flow.tallies(node.start, walk.condition(node.left, DEFAULTING), marks);
      const cannotThrow = walkAside(walk, node.right, { name, site }) || site.name !== undefined;
      flow.probes.push(
        { kind: 'tally', site, start, nth: 0, by: 1 },
        { kind: 'tally', site: cannotThrow ? site : walk.site('after', node.right), start, nth: 1, by: -1 },
        { kind: 'tally', site: bound, start, nth: 1, by: 1 },
      );
      walk.asides.push({ flow, borrower: null });
    },
  });
}

interface AsideOptions {
  name?: string;
  /** The site before the expression, if it needs a special one. */
  site?: Site;
  /** The statement that the expression counts as. */
  statement?: Ast.Node;
}

/** Walks an expression that can't reach its unit's register, as a graph of its own. Returns true if it can't throw. */
export function walkAside(
  walk: Walk,
  node: Ast.Node,
  { name, site = walk.site('before', node), statement }: AsideOptions = {},
): boolean {
  const outer = walk.flows;
  const flow = (walk.flows = new FlowBuilder<Site>());
  const start = flow.start('aside', node.start);
  if (statement) walk.count(statement);
  walk.expression(node, name);
  const cannotThrow = flow.flow!.quiet !== null;
  flow.offerLastResort(walk.site('after', node));
  flow.finish('return');
  walk.flows = outer;

  if (!flow.collapseIfStraight()) {
    walk.asides.push({ flow, borrower: { ...site, kind: 'before', start: node.start, end: node.end } });
  } else if (start.edge.marks.length > 0) {
    flow.probes.push({ kind: 'tally', site, start, nth: 0, by: 1 });
    walk.asides.push({ flow, borrower: null });
  }
  return cannotThrow;
}
