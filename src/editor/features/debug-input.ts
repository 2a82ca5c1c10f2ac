/** "Debug This Input": runs one input under the debugger, stopped at the divergence. */
import { resolve } from 'node:path';
import { bundlePath } from '../../common/files';
import type { Finding } from '../analyst/findings';
import type { InputRow } from '../analyst/subject';
import { answered, command, plain } from '../commands';
import type { OpenProfile } from '../open-profile';
import { confirmOrigin } from '../running/jobs';
import { requireNode } from '../running/requirements';
import { narrowedTo } from '../running/test-command';
import type { Feature, Services } from '../services';
import type { InputTarget } from '../views/rows';
import { vscode } from '../vscode';

type FindingTarget = { finding: Pick<Finding, 'index' | 'spot'> };

export const debugInput: Feature = (services) => [
  command('debugInput', async (given?: InputTarget | FindingTarget) => {
    const profile = services.profiles.require();
    await confirmOrigin(services.context.workspaceState, profile);
    const target = given && 'input' in given ? given : await chooseInput(services, profile, given);
    const configuration = await launchConfiguration(profile, target.input);
    const breakpoints = await breakpointsOf(profile, target);
    vscode.debug.addBreakpoints(breakpoints);
    const ended = vscode.debug.onDidTerminateDebugSession((session) => {
      if (session.name === configuration.name && !session.parentSession) cleanUp();
    });
    const cleanUp = (): void => {
      ended.dispose();
      vscode.debug.removeBreakpoints(breakpoints);
    };
    const folder = vscode.workspace.getWorkspaceFolder(profile.uriOf('.'));
    if (!(await vscode.debug.startDebugging(folder, configuration))) cleanUp();
  }),
];

/** From a finding, its first input; from the palette, any input that takes the selected path. */
async function chooseInput(
  { litPath }: Services,
  profile: OpenProfile,
  given?: FindingTarget,
): Promise<InputTarget> {
  const { selection } = litPath;
  const finding = given?.finding ?? (selection ? undefined : profile.findings?.divergences.items[0]);
  if (!finding && !selection) throw new Error('Select a divergence or a path first.');
  const { items } = await (finding
    ? profile.ask.inputsOfFinding(finding.index)
    : profile.ask.inputsOfPath(selection!.address));
  if (items.length === 0) throw new Error('No input takes this path.');
  const stop = (finding ?? selection!).spot;
  const path = finding ? undefined : selection!.address;
  if (given || items.length === 1) return { input: items[0], stop, path };
  const choices = items.map((input) => ({
    input,
    stop,
    path,
    label: plain(input.name),
    description: plain(input.sets.join(', ')),
  }));
  return answered(vscode.window.showQuickPick(choices, { title: 'Debug an input that takes this path' }));
}

async function breakpointsOf(
  profile: OpenProfile,
  { input, stop, path }: InputTarget,
): Promise<vscode.Breakpoint[]> {
  if (!stop) return [];
  const alignment = await profile.alignWorkingFile(stop.file);
  if (!alignment?.range(stop))
    throw new Error(`${profile.placeOf(stop)} has changed since this profile. Profile again first.`);
  const planned = await profile.ask.breakpoints(input.index, stop, path);
  // The conditions hold only for the lines as they were profiled.
  const usable = planned.every(({ spot }) => alignment.range(spot))
    ? planned
    : [{ spot: stop, condition: undefined }];
  const document = await vscode.workspace.openTextDocument(profile.workingUri(stop.file));
  return usable.flatMap(({ spot, condition }) => {
    const { start } = alignment.range(spot)!;
    const isFirstInLine = start.character <= document.lineAt(start).firstNonWhitespaceCharacterIndex;
    const location = new vscode.Location(document.uri, isFirstInLine ? start.with({ character: 0 }) : start);
    return hasBreakpoint(location) ? [] : new vscode.SourceBreakpoint(location, true, condition);
  });
}

function hasBreakpoint({ uri, range }: vscode.Location): boolean {
  return vscode.debug.breakpoints.some(
    (other) =>
      other instanceof vscode.SourceBreakpoint &&
      other.enabled &&
      other.location.uri.toString() === uri.toString() &&
      other.location.range.start.isEqual(range.start),
  );
}

async function launchConfiguration(
  profile: OpenProfile,
  input: InputRow,
): Promise<vscode.DebugConfiguration> {
  const { origin, commands } = profile.summary;
  const { root } = profile.location;
  if (origin.kind === 'other')
    throw new Error(`This profile's inputs can't be run from here: ${origin.description}.`);
  const { executable } = await requireNode(root);
  const common = {
    type: 'node',
    request: 'launch',
    name: `Debug ${input.name}`,
    cwd: root,
    skipFiles: ['<node_internals>/**', bundlePath('**')],
    outputCapture: 'std',
  };
  if (origin.kind === 'inputs') {
    const args = [resolve(root, origin.file), input.name, ...input.sets.slice(0, 1)];
    return { ...common, runtimeExecutable: executable, program: bundlePath('debug-input.cjs'), args };
  }
  const test = await profile.ask.testName(input.index);
  // A command without tests is one input, named after it.
  const words = commands.find((each) => each.join(' ') === input.name) ?? origin.command;
  const [program, ...runtimeArgs] = test ? narrowedTo(test, root, words) : words;
  return { ...common, runtimeExecutable: program === 'node' ? executable : program, runtimeArgs };
}
