import { type UntestedPath, untestedPaths } from '../../src/analysis/untested';
import { pathsOf } from '../../src/graph/paths';
import { type Child, h } from '../dom';
import { choiceInWords, inputName, joined } from '../parts/words';
import type { Report, UnitAddress } from '../report';
import { type Focus, PARTING, shownPath } from './focus';

const MOST_CHANGES = 5;

export type Untested = UntestedPath & UnitAddress;

export function untestedIn(report: Report, address: UnitAddress, limit: number): Untested[] {
  if (!report.hasCoverage || report.model.coverage.pathless) return [];
  const ran = report.pathIdsIn(address).map((id) => report.pathAt(id).number);
  return untestedPaths(report.code(address).unit, ran, limit).map((path) => ({ ...path, ...address }));
}

/** Such as: like input X, but with `total > 100` false. */
export function untestedInWords(report: Report, path: Untested): Child {
  const code = report.code(path);
  const id = likeId(report, path);
  const like = id === undefined ? undefined : report.model.inputs[report.tally.example[id]];
  const told = path.changes.slice(0, MOST_CHANGES).map((choice) => choiceInWords(code, choice));
  const untold = path.changes.length - told.length;
  const isDecision = path.changes[0]?.kind !== 'start';
  return [
    like ? ['Like ', inputName(like.name), ', but '] : 'A call ',
    told.length === 0 ? 'running to its end' : [isDecision && 'with ', joined(told, ', then ')],
    untold > 0 && ` and ${untold} more`,
    like && path.takesNewBranch && [' ', h('span.badge.untested', {}, 'new branch')],
  ];
}

export function focusOnUntested(report: Report, path: Untested): Focus {
  const { file, unit, number, changes } = path;
  const id = likeId(report, path);
  const focus: Focus = {
    file,
    unit,
    paths: [{ number, tone: 'untested', label: 'untested' }],
    lead: h('p.verdict.card', {}, untestedInWords(report, path)),
  };
  if (id === undefined) return focus;
  focus.paths.push({ ...shownPath(report, id), tone: 'tested' });
  const [first] = changes;
  if (!first) return focus;
  const code = report.code(path).unit;
  const at = first.kind === 'start' ? pathsOf(code).graph.starts[first.start].at : 0;
  const span = first.kind === 'start' ? { start: at, end: at } : code.conditions[first.condition];
  return { ...focus, flag: { span, text: PARTING } };
}

function likeId(report: Report, path: Untested): number | undefined {
  return path.like === undefined ? undefined : report.idOf({ ...path, number: path.like });
}
