import { withSurroundings } from '../../hooks/surroundings';
import type { InputInfo, Profile } from '../../profile/profile';
import { NOTHING_RECORDED, type OpenOptions, withRun } from '../runner/open-run';
import { ownerOf, type Progress, runInputs, type RunSettings } from '../runner/run-inputs';
import type { InputResult, RunContext } from '../runner/runner';
import { FailureWriter } from '../runner/secrets';
import { chooseInputs, type InputChoice } from './choose';
import type { PlannedInput } from './plan';

export interface InputsOptions extends OpenOptions, InputChoice {
  /** How many inputs run at a time. Default: 1, since inputs may share files or ports. */
  jobs?: number;
  onProgress?(progress: Progress): void;
}

export const LOADING: InputInfo = { name: '(loading)', kind: 'background', sets: [], outcome: 'passed' };

function infoOf(input: PlannedInput, { failure }: InputResult, writer: FailureWriter): InputInfo {
  const { name, set, file, line, position } = input;
  const info: InputInfo = {
    name,
    kind: 'input',
    file,
    line,
    sets: [set],
    outcome: 'passed',
    details: { position },
  };
  return failure ? { ...info, outcome: 'failed', failure: writer.text(failure, input) } : info;
}

/** Runs the inputs of an inputs file and returns their profile, which it doesn't store. */
export function recordInputs(options: InputsOptions, isRecoverable = false): Promise<Profile> {
  return withRun(options, (context) => record(context, options), isRecoverable);
}

async function record(context: RunContext, options: InputsOptions): Promise<Profile> {
  const { jobs = 1, onProgress, shard } = options;
  const { plan, header, session, store } = context;
  const inputs = chooseInputs(plan, options);
  const writer = new FailureWriter(store.cwd);
  const onResult: RunSettings['onResult'] = (input, result) =>
    session.report(ownerOf(input), infoOf(input, result, writer));
  const results = await runInputs(context, inputs, { jobs, onProgress, onResult });
  const { builder, counts, unfinished, reads, started } = session.collect();

  // Made anew, since work that an input left running may have failed it since.
  const owners = new Map(
    inputs.map((input) => [ownerOf(input), infoOf(input, results.get(ownerOf(input))!, writer)]),
  );
  for (const [owner, info] of owners) builder.addInput(info, counts.get(owner));
  if (counts.has('')) builder.addInput(LOADING, counts.get(''));

  const note = (test: (result: InputResult, input: PlannedInput) => unknown, text: string): void => {
    const names = inputs.filter((input) => test(results.get(ownerOf(input))!, input)).map(({ name }) => name);
    const others = names.length > 1 ? ` and ${names.length - 1} more` : '';
    if (names.length > 0) builder.notes.add(text.replace('%s', () => `"${names[0]}"${others}`));
  };
  note(
    (_, input) => unfinished.has(ownerOf(input)),
    'Counts may be missing for %s: a process was killed before it could save them.',
  );
  note(
    ({ wasCutShort }) => wasCutShort,
    'Work that %s left running was stopped, and is not in the profile. To count it, await it.',
  );
  note(
    ({ hasOtherArgs }) => hasOtherArgs,
    'The arguments of %s differ each time the inputs module is evaluated, so a name may show others than ran.',
  );
  if (inputs.length > 0 && !session.sawProbes) builder.notes.add(NOTHING_RECORDED);

  const profile = builder.build({
    ...header,
    sets: plan.sets,
    details: { ...(shard && { shard }), ...(!plan.isolate && { isolate: false }) },
  });
  return withSurroundings(session.mapBack(profile), { store, started, reads, owners });
}
