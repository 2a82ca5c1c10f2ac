/** Soaks an inputs file or the tests, and lists what was found. */
import type { SoakFinding } from '../../analysis/soak-result';
import { counted } from '../../analysis/words';
import { answered, callOf, command } from '../commands';
import { chooseTarget } from '../running/targets';
import type { Feature } from '../services';
import { present } from '../views/present';
import { resultsView } from '../views/results-view';
import { icon, OUTCOME_ICONS, type Row } from '../views/rows';
import { vscode } from '../vscode';

export const soak: Feature = (services) => [
  ...resultsView(services.profiles, 'soak', async (profile) => {
    const result = await profile.ask.soak();
    if (!result) return undefined;
    const verdict = {
      label: result.passed ? 'No leak, failure, hang or crash' : 'The soak failed',
      description: counted(result.iterations, 'iteration') + (result.interrupted ? ', then cancelled' : ''),
      icon: OUTCOME_ICONS[result.passed ? 'passed' : 'failed'],
      command: callOf('showReport', 'Show Charts', 'soak'),
    };
    return [verdict, ...result.findings.map((finding, index) => findingRow(finding, index))];
  }),
  command('soak', async (given?: unknown) => {
    const { cwd, name, args } = await chooseTarget('Soak', given);
    const seconds = await answered(
      vscode.window.showInputBox({
        title: `Soak ${name}`,
        prompt: 'For how many seconds should each input be repeated? Cancelling keeps what was found.',
        value: '30',
        validateInput: (text) => (Number(text) > 0 ? undefined : 'Give a number of seconds above 0.'),
      }),
    );
    await services.runner.record({
      title: `Soaking ${name}`,
      cwd,
      args: ['soak', `--seconds=${Number(seconds)}`, '--progress=json', ...args],
      keepsPartialResult: true,
    });
    await present(services, 'soak', 'soak');
  }),
];

function findingRow({ kind, input, message, suspects }: SoakFinding, index: number): Row {
  return {
    label: `${kind.replace('-', ' ')}: ${input}`,
    tooltip: message,
    icon: kind === 'drift' ? icon('info') : icon('warning', 'list.warningForeground'),
    expanded: index === 0,
    children: () => [
      { label: message, tooltip: message },
      ...suspects.map(({ file, line, reason }) => ({
        label: `${file}:${line}`,
        description: reason,
        tooltip: reason,
        icon: icon('lightbulb'),
        command: callOf('showLine', 'Show Line', file, line),
      })),
    ],
  };
}
