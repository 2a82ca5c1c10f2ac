import type * as vscode from 'vscode';
import { reporting, setContext } from '../commands';
import type { OpenProfile } from '../open-profile';
import type { Profiles } from '../profiles';
import { type Row, RowTree } from './rows';

/** A view that exists only for profiles from one source of inputs, for which `rowsOf` gives rows. */
export function resultsView(
  profiles: Profiles,
  name: string,
  rowsOf: (profile: OpenProfile) => Promise<Row[] | undefined>,
): vscode.Disposable[] {
  const tree = new RowTree(name);
  const refresh = reporting(async () => {
    const rows = profiles.current && (await rowsOf(profiles.current));
    setContext(`${name}Shown`, rows !== undefined);
    tree.show(rows ?? []);
  });
  return [tree, profiles.onDidOpen(refresh)];
}
