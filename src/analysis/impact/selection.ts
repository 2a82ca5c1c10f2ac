/** Phase one: the inputs that the changes can affect. */
import { Lines } from '../../common/lines';
import { MOST_ENTRIES } from '../../hooks/project-files';
import { testDetailsOf } from '../../hooks/runners/test-details';
import { inputKey, surroundingsOf } from '../../hooks/surroundings';
import type { Difference } from './difference';
import { REASONS } from './reach';
import type { AffectedInput, Impact } from './result';
import { testsIn } from './test-calls';
import { Trace } from './trace';

export interface Selection {
  impact: Impact;
  trace: Trace;
  /** Indexes of the profile's inputs that are out of date, background work among them. */
  stale: Set<number>;
}

/** What tells best that an input will fail is that it failed before, and next that it is new. */
const FAILING = 1000;
const UNKNOWN = 100;

export function selectInputs(difference: Difference, withSources = false): Selection {
  const { profile } = difference;
  const trace = new Trace(difference, 'before', profile);
  const { suite } = trace;
  const stale = new Set<number>();
  const entries = new Map<string, { affected: AffectedInput; risk: number }>();
  const select = (index: number, reason: string, risk: number, change?: string): void => {
    stale.add(index);
    const input = profile.inputs[index];
    const { kind, name, file, line } = input;
    if (kind !== 'input' || (file && testDetailsOf(input) && isGone(difference, file))) return;
    const key = inputKey(input);
    const entry = entries.get(key) ?? { affected: { name, file, line, changes: [], reasons: [] }, risk: 0 };
    entries.set(key, entry);
    entry.risk += risk;
    const { changes, reasons } = entry.affected;
    if (change && changes.at(-1) !== change) changes.push(change);
    if (!reasons.includes(reason)) reasons.push(reason);
  };

  const notes = [...difference.notes];
  for (const [traced, inputs] of trace.reached) {
    const id = difference.idOf(traced);
    // The fewer inputs a change reaches, the more it is about them.
    for (const [input, reason] of inputs)
      select(input, reason, (reason === REASONS.ran ? 2 : 1) / Math.sqrt(inputs.size), id);
    if (traced.change.kind !== 'TEST' || profile.origin.kind === 'inputs') continue;
    profile.inputs.forEach(({ file }, index) => file === traced.change.file && stale.add(index));
    for (const affected of unknownTests(difference, traced.change.file, id))
      entries.set(`new ${entries.size}`, { affected, risk: UNKNOWN });
  }
  for (const index of suite.all) {
    if (profile.inputs[index].outcome !== 'failed') continue;
    select(index, 'it was failing', FAILING);
    if (suite.isSetUp(index))
      for (const heir of suite.heirsOf(index)) select(heir, 'its set-up was failing', 1);
  }
  const surroundings = surroundingsOf(profile);
  if (!surroundings?.isWhole) {
    notes.push(
      surroundings
        ? `The folder has more than ${MOST_ENTRIES} entries, too many to watch. Record in a smaller one to select finely.`
        : 'This profile does not say which tests, data and dependencies it was made with. Record it again to select finely.',
    );
    for (const index of suite.all) select(index, 'the profile does not say what it depends on', 0);
  }

  const changes = [...trace.reached.keys()].map((traced) => difference.publish(traced));
  const sources = withSources ? difference.earlierSources() : undefined;
  const affected = [...entries.values()].sort((a, b) => b.risk - a.risk).map((entry) => entry.affected);
  return {
    impact: { profile: profile.name, changes, affected, total: suite.all.length, notes, sources },
    trace,
    stale,
  };
}

function isGone({ projects }: Difference, file: string): boolean {
  return projects.after.version.textOf(file) === undefined;
}

/** The tests of a new or edited file that the profile lacks. Where none is spelled out, the file stands for them. */
function unknownTests({ profile, projects }: Difference, file: string, change: string): AffectedInput[] {
  const text = projects.after.version.textOf(file);
  if (text === undefined) return [];
  const known = new Set(profile.inputs.filter((input) => input.file === file).map(({ name }) => name));
  const parsed = projects.after.file(file);
  const lines = new Lines(text);
  const tests = (parsed ? testsIn(parsed) : []).map(({ titles, call }) => ({
    name: titles.join(' > '),
    line: lines.lineAt(call.start),
  }));
  if (tests.length === 0 && known.size === 0) tests.push({ name: file, line: 1 });
  return tests
    .filter(({ name }) => !known.has(name))
    .map((test) => ({ ...test, file, changes: [change], reasons: ['the profile lacks it'] }));
}
