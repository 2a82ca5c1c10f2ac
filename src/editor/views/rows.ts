/** The side panel's trees, described as plain rows. */
import { formatCount } from '../../analysis/figures';
import type { PathAddress } from '../../report/page/protocol';
import type { Spot } from '../analyst/spots';
import type { InputRow, Some } from '../analyst/subject';
import { callOf, commandId } from '../commands';
import type { OpenProfile } from '../open-profile';
import { vscode } from '../vscode';

export interface Row extends Pick<
  vscode.TreeItem,
  'description' | 'tooltip' | 'command' | 'contextValue' | 'id'
> {
  label: string;
  icon?: vscode.ThemeIcon;
  children?: () => Row[] | Promise<Row[]>;
  expanded?: boolean;
}

/** What "Debug This Input" takes. */
export interface InputTarget {
  input: InputRow;
  stop?: Spot;
  /** The path on which to stop there. Default: the one that diverges. */
  path?: PathAddress;
}

export class RowTree implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  readonly view: vscode.TreeView<Row>;
  private rows: Row[] = [];
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;

  constructor(name: string) {
    this.view = vscode.window.createTreeView(commandId(name), { treeDataProvider: this });
  }

  show(rows: Row[]): void {
    this.rows = rows;
    this.changed.fire();
  }

  async getChildren(row?: Row): Promise<Row[]> {
    try {
      return row ? await row.children!() : this.rows;
    } catch (error) {
      if (error instanceof vscode.CancellationError) return [];
      throw error;
    }
  }

  getTreeItem({
    label,
    icon,
    children,
    expanded,
    id,
    description,
    tooltip,
    command,
    contextValue,
  }: Row): vscode.TreeItem {
    const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
    const collapsibleState = children ? (expanded ? Expanded : Collapsed) : None;
    const accessibilityInformation = { label: description ? `${label}, ${description}` : label };
    return {
      id,
      label,
      description,
      tooltip,
      command,
      contextValue,
      iconPath: icon,
      collapsibleState,
      accessibilityInformation,
    };
  }

  dispose(): void {
    this.view.dispose();
  }
}

export function icon(name: string, color?: string): vscode.ThemeIcon {
  return new vscode.ThemeIcon(name, color === undefined ? undefined : new vscode.ThemeColor(color));
}

export const OUTCOME_ICONS = {
  passed: icon('pass', 'testing.iconPassed'),
  failed: icon('error', 'testing.iconFailed'),
  skipped: icon('debug-step-over', 'testing.iconSkipped'),
};

/** Ends a list that was cut short. */
export function moreRows({ items, total }: Some<unknown>): Row[] {
  if (items.length === total) return [];
  const label = `${formatCount(total - items.length)} more in the report`;
  return [{ label, icon: icon('ellipsis'), command: callOf('showReport', label) }];
}

export function inputRows(profile: OpenProfile, inputs: Some<InputRow>, stop?: Spot): Row[] {
  const rows = inputs.items.map((input): Row & InputTarget => ({
    input,
    stop,
    label: input.name,
    description: input.failure?.split('\n')[0],
    tooltip: [input.name, input.failure].filter(Boolean).join('\n'),
    icon: OUTCOME_ICONS[input.outcome],
    contextValue: profile.summary.origin.kind === 'other' ? undefined : 'input',
    command: input.file ? callOf('showLine', 'Show Input', input.file, input.line) : undefined,
  }));
  return [...rows, ...moreRows(inputs)];
}

export function noteRows(notes: string[]): Row[] {
  return notes.map((note) => ({ label: note, tooltip: note, icon: icon('info') }));
}
