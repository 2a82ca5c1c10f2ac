/** The Suspect Lines view. */
import { callOf } from '../commands';
import type { Feature } from '../services';
import { icon, type Row, RowTree } from '../views/rows';

export const suspects: Feature = ({ profiles }) => {
  const tree = new RowTree('suspects');
  const refresh = (): void => {
    const profile = profiles.current;
    const lines = profile?.findings?.suspects ?? [];
    tree.show(
      lines.map(({ spot, code, reason }, index): Row => {
        const command = callOf('showFinding', 'Show Line', { spot });
        return {
          label: `${index + 1}. ${profile!.placeOf(spot)}`,
          description: code,
          tooltip: reason,
          command,
          expanded: index === 0,
          children: () => [{ label: reason, tooltip: reason, icon: icon('lightbulb'), command }],
        };
      }),
    );
  };
  return [tree, profiles.onDidChange(refresh)];
};
