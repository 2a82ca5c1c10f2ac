import { commandId, execute, setContext } from '../commands';
import type { Services } from '../services';
import { vscode } from '../vscode';

/** After a run that the user asked for: the panel, the best finding or suspect in its source, and the report beside it. */
export async function present(
  { profiles, report }: Services,
  view = 'divergences',
  section?: string,
): Promise<void> {
  const { findings } = profiles.require();
  const best = findings?.startWith === 'suspects' ? findings.suspects[0] : findings?.divergences.items[0];
  // A view that only some profiles have can't take the focus until it exists.
  await setContext(`${view}Shown`, true);
  await vscode.commands.executeCommand(`${commandId(view)}.focus`);
  if (best) await execute('showFinding', best);
  report.show({ section });
}
