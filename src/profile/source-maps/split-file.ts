/**
 * Deals a generated file's units out to its sources. A unit that spans several, as a bundle's body does, is
 * copied to each with only that source's statements and decisions. Graphs keep their shape, so paths keep
 * their numbers.
 */
import { createHash } from 'node:crypto';
import type { Span } from '../../common/lines';
import { armMark, IGNORED_ARM, statementMark } from '../../graph/graph';
import { packGraph, unpackGraph } from '../../graph/pack';
import type { Unit } from '../../graph/unit';
import { type FileContent, ProfiledFile } from '../profile';
import type { OriginalSource, SourceMap } from './read-map';
import { SpanMapper } from './span-mapper';

export interface Piece {
  file: ProfiledFile;
  /** From a unit's index in the generated file to its index in this one. */
  units: Map<number, number>;
}

export function splitFile(generated: ProfiledFile, map: SourceMap): Piece[] {
  const mapper = new SpanMapper(generated.lines, map);
  const unitsBySource = new Map<OriginalSource, Set<number>>();
  generated.units.forEach((unit, index) => {
    for (const span of [...(unit.kind === 'function' ? [unit] : []), ...unit.statements, ...unit.decisions]) {
      const source = mapper.map(span)?.source;
      if (source) unitsBySource.set(source, (unitsBySource.get(source) ?? new Set([0])).add(index));
    }
  });
  return [...unitsBySource].map(([source, kept]) => {
    const indexes = new Map([...kept].map((old, index) => [old, index]));
    const units = [...kept].map((old) => {
      let { parent } = generated.units[old];
      while (parent > 0 && !kept.has(parent)) parent = generated.units[parent].parent;
      return {
        ...mapUnit(generated, generated.units[old], mapper, source),
        parent: indexes.get(parent) ?? -1,
      };
    });
    const json = Buffer.from(JSON.stringify({ source: source.lines.text, units } satisfies FileContent));
    const hash = createHash('sha1').update(json).digest('hex');
    return { file: new ProfiledFile(source.path, hash, json), units: indexes };
  });
}

function mapUnit(file: ProfiledFile, unit: Unit, mapper: SpanMapper, source: OriginalSource): Unit {
  const map = (span: Span): Span | undefined => {
    const mapped = mapper.map(span);
    return mapped?.source === source ? { start: mapped.start, end: mapped.end } : undefined;
  };
  const own = unit.kind === 'module' ? undefined : map(unit);
  const whole = own ?? { start: 0, end: source.lines.text.length };
  const nowhere = { start: whole.start, end: whole.start };

  const marks = new Map([[IGNORED_ARM, IGNORED_ARM]]);
  const statements: Unit['statements'] = [];
  unit.statements.forEach((statement, index) => {
    const span = map(statement);
    if (!span) return;
    const headEnd = Math.min(
      map({ start: statement.start, end: statement.headEnd })?.end ?? span.end,
      span.end,
    );
    marks.set(statementMark(index), statementMark(statements.push({ ...statement, ...span, headEnd }) - 1));
  });
  let [oldArm, newArm] = [0, 0];
  const decisions = unit.decisions.flatMap((decision) => {
    const span = map(decision);
    for (let left = decision.arms.length; left > 0; left--, oldArm++) {
      if (span) marks.set(armMark(oldArm), armMark(newArm++));
    }
    if (!span) return [];
    const arms = decision.arms.map((arm) => ({
      ...arm,
      ...(map(arm) ?? { start: span.end, end: span.end }),
    }));
    return { ...decision, ...span, arms };
  });
  const conditions = unit.conditions.map((condition) => ({
    ...condition,
    ...(map(condition) ?? { ...nowhere, ignored: true as const }),
  }));

  const graph = unpackGraph(unit.graph);
  for (const start of graph.starts) start.at = (map({ start: start.at, end: start.at }) ?? nowhere).start;
  for (const edge of [
    ...graph.starts.map((start) => start.edge),
    ...graph.nodes.flatMap((node) => node.edges),
  ]) {
    edge.marks = edge.marks.flatMap((mark) => marks.get(mark) ?? []);
  }

  const isOwnName = own && file.source.slice(unit.nameSpan.start, unit.nameSpan.end) === unit.name;
  return {
    ...unit,
    ...whole,
    // A wrapper that the bundler put around the source's code is none of its functions.
    kind: own || unit.kind === 'module' ? unit.kind : 'initializer',
    name: (isOwnName && mapper.map(unit.nameSpan)?.name) || unit.name,
    nameSpan: (own && map(unit.nameSpan)) ?? nowhere,
    body: (own && map(unit.body)) ?? whole,
    statements,
    decisions,
    conditions,
    graph: packGraph(graph),
  };
}
