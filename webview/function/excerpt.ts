import type { FlowLink, FlowNode } from '../../src/analysis/flow';

const DETOUR = 3;

/**
 * The part of a large graph that is worth drawing: what lies nearest to the `anchor`, a step along one
 * of the `preferred` links counting for much less than any other.
 */
export function excerpt(
  links: FlowLink[],
  preferred: Set<FlowLink>,
  anchor: FlowNode,
  most: number,
): Set<FlowNode> {
  const touching = new Map<FlowNode, FlowLink[]>();
  for (const link of links) {
    for (const node of [link.from, link.to]) {
      if (!touching.has(node)) touching.set(node, []);
      touching.get(node)!.push(link);
    }
  }
  const kept = new Set<FlowNode>();
  const byDistance: FlowNode[][] = [[anchor]];
  for (let distance = 0; distance < byDistance.length; distance++) {
    for (const node of byDistance[distance] ?? []) {
      if (kept.has(node)) continue;
      if (kept.add(node).size === most) return kept;
      for (const link of touching.get(node) ?? []) {
        const further = distance + (preferred.has(link) ? 1 : DETOUR);
        (byDistance[further] ??= []).push(link.from === node ? link.to : link.from);
      }
    }
  }
  return kept;
}

/** The links among the kept nodes, and a stub where one of the `preferred` links leads out of them. */
export function linksWithin(kept: Set<FlowNode>, links: FlowLink[], preferred: Set<FlowLink>): FlowLink[] {
  return links.filter((link) =>
    preferred.has(link) ? kept.has(link.from) || kept.has(link.to) : kept.has(link.from) && kept.has(link.to),
  );
}
