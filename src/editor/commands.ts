/** Commands, and how their failures reach the user. */
import { messageOf } from '../common/usage-error';
import { vscode } from './vscode';

const PREFIX = 'pathSpectra';

/** An error with ways out, each shown as a button. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly actions: Record<string, () => unknown>,
  ) {
    super(message);
  }
}

/** For labels and notifications, where VS Code would read `$(name)` as an icon and `[a](b)` as a link. */
export function plain(text: string): string {
  return text.replace(/([$\]])\(/g, '$1\u200b(');
}

/** Wraps an action so that its failure is shown. Being cancelled, as by a newer profile, is no failure. */
export function reporting<Args extends unknown[]>(action: (...args: Args) => unknown) {
  return async (...args: Args): Promise<void> => {
    try {
      await action(...args);
    } catch (error) {
      if (error instanceof vscode.CancellationError) return;
      const actions = error instanceof Refusal ? error.actions : {};
      void vscode.window
        .showErrorMessage(plain(messageOf(error)), ...Object.keys(actions))
        .then((choice) => (choice ? reporting(actions[choice])() : undefined));
    }
  };
}

export function command<Args extends unknown[]>(
  name: string,
  action: (...args: Args) => unknown,
): vscode.Disposable {
  return vscode.commands.registerCommand(commandId(name), reporting(action));
}

export function commandId(name: string): string {
  return `${PREFIX}.${name}`;
}

export function callOf(name: string, title: string, ...args: unknown[]): vscode.Command {
  return { command: commandId(name), title, arguments: args };
}

export function execute(name: string, ...args: unknown[]): Thenable<unknown> {
  return vscode.commands.executeCommand(commandId(name), ...args);
}

export function setContext(name: string, value: unknown): Thenable<unknown> {
  return vscode.commands.executeCommand('setContext', `${PREFIX}.${name}`, value);
}

export function settings(scope?: vscode.Uri): vscode.WorkspaceConfiguration {
  return vscode.workspace.getConfiguration(PREFIX, scope);
}

/** Unwraps the answer to a prompt. Dismissing the prompt ends the command quietly. */
export async function answered<Answer>(prompt: Thenable<Answer | undefined>): Promise<Answer> {
  const answer = await prompt;
  if (answer === undefined) throw new vscode.CancellationError();
  return answer;
}

export function debounced(milliseconds: number, action: () => unknown): () => void {
  let timer: NodeJS.Timeout | undefined;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(reporting(action), milliseconds);
  };
}
