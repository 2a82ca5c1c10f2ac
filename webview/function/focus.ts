import { nearestPath } from '../../src/analysis/partings';
import { stepSpan } from '../../src/analysis/words';
import type { Span } from '../../src/common/lines';
import type { Path } from '../../src/graph/decode';
import { pathsOf } from '../../src/graph/paths';
import type { Child } from '../dom';
import type { Tone } from '../parts/marks';
import { tellingFirst } from '../parts/spectrum';
import { stepKey } from '../parts/words';
import type { Report, Side, UnitAddress } from '../report';

export interface ShownPath {
  number: number;
  tone: Tone;
  /** For the legend. */
  label: string;
}

/** What a function view shows. */
export interface Focus extends UnitAddress {
  /** The path that is lit, then the one that it is drawn against. */
  paths: ShownPath[];
  /** The code to look at, and why, such as "paths part here". */
  flag?: { span: Span; text: string };
  /** Goes above the graph. */
  lead?: Child;
}

export const PARTING = 'paths part here';

export function shownPath(report: Report, id: number, side?: Side): ShownPath {
  const { number } = report.pathAt(id);
  const { example, inputs } = side?.tally ?? report.tally;
  const more = inputs[id] > 1 ? ` and ${inputs[id] - 1} more` : '';
  const label = `${side ? `${side.name}: ` : ''}${report.model.inputs[example[id]].name}${more}`;
  return { number, tone: side?.tone ?? 'plain', label };
}

export function focusOnUnit(report: Report, address: UnitAddress): Focus {
  const [first] = tellingFirst(report, report.pathIdsIn(address));
  return first !== undefined && report.onlySide(first)
    ? focusOnPath(report, first)
    : { ...address, paths: [] };
}

/** A path that only one set ran is drawn against the other set's nearest. */
export function focusOnPath(report: Report, id: number): Focus {
  const { file, unit } = report.pathAt(id);
  const only = report.onlySide(id);
  const focus: Focus = { file, unit, paths: [shownPath(report, id, only)] };
  const other = only && report.sides.find((side) => side !== only)!;
  const rivals = report.pathIdsIn(focus).filter((each) => other && other.tally.inputs[each] > 0);
  if (rivals.length === 0) return focus;

  const code = report.code(focus);
  const path = report.decode(id);
  const candidates = rivals.map((rival) => report.decode(rival));
  const shared = candidates.reduce((most, rival) => Math.max(most, sharedSteps(path, rival)), -1);
  const nearest = nearestPath(
    path,
    candidates.filter((rival) => sharedSteps(path, rival) === shared),
  );
  focus.paths.push(shownPath(report, nearest!.id, other));
  const parting = path.steps[shared];
  return parting ? { ...focus, flag: { span: stepSpan(code.unit, parting), text: PARTING } } : focus;
}

/** Lights the most telling path through the line. */
export function focusOnLine(report: Report, file: number, line: number, text = `line ${line}`): Focus {
  const { lines } = report.file(file);
  const lineStart = lines.offsetAt({ line, column: 0 });
  const lineText = lines.lineText(line);
  const span = { start: lineStart + Math.max(lineText.search(/\S/), 0), end: lineStart + lineText.length };
  const address = report.unitAt(file, span.start);
  const paths = pathsOf(report.code(address).unit);
  const through = tellingFirst(report, report.pathIdsIn(address)).find((id) =>
    paths.ranges(report.pathAt(id).number).some(({ start, end }) => start < span.end && end > span.start),
  );
  const focus: Focus = through === undefined ? { ...address, paths: [] } : focusOnPath(report, through);
  const parting = focus.flag?.span;
  return { ...focus, flag: { span: parting && lines.lineAt(parting.start) === line ? parting : span, text } };
}

/** How many decisions two paths share before they part; -1 if they start apart. */
function sharedSteps(a: Path, b: Path): number {
  if (a.start !== b.start) return -1;
  const parting = a.steps.findIndex((step, at) => !b.steps[at] || stepKey(step) !== stepKey(b.steps[at]));
  return parting < 0 ? a.steps.length : parting;
}
