/** Says which inputs ran a line, and how often in each set. */
import { formatCount } from '../../analysis/figures';
import { counted } from '../../analysis/words';
import type { LineHover } from '../analyst/analyst';
import type { Finding } from '../analyst/findings';
import { commandId } from '../commands';
import { PROFILED_DOCUMENTS } from '../open-profile';
import type { Feature } from '../services';
import { vscode } from '../vscode';

export const hover: Feature = ({ profiles }) => [
  vscode.languages.registerHoverProvider(PROFILED_DOCUMENTS, {
    async provideHover(document, position) {
      const profile = profiles.current;
      const alignment = await profile?.align(document);
      const point = alignment?.profiledPoint(position);
      if (!profile?.summary.hasCounts || !alignment || !point) return undefined;
      const runs = await profile.ask.lineHover(alignment.file, point);
      if (!runs) return undefined;
      const findings = await profile.ask.findingsIn(alignment.file);
      const here = findings.filter(({ spot }) => spot.start.line === point.line).slice(0, 2);
      const canDebug = profile.summary.origin.kind !== 'other';
      return new vscode.Hover([
        ...here.map((finding) => findingText(finding, canDebug)),
        runsText(runs, alignment.isExact),
      ]);
    },
  }),
];

/** The user's text stays text. */
function escaped(text: string): string {
  return text.replace(/\s+/g, ' ').replace(/[!-/:-@[-`{-~]/g, '\\$&');
}

function findingText({ index, summary, path, spot }: Finding, canDebug: boolean): vscode.MarkdownString {
  const link = (title: string, name: string, argument: unknown): string =>
    `[${title}](command:${commandId(name)}?${encodeURIComponent(JSON.stringify([argument]))})`;
  const links = [link('Show path', 'showFinding', { path, spot })];
  if (canDebug) links.push(link('Debug this input', 'debugInput', { finding: { index, spot } }));
  const words = summary
    .split('`')
    .map((part, position) =>
      position % 2 === 1 ? `\`${part.replace(/\s+/g, ' ') || ' '}\`` : escaped(part),
    );
  const text = new vscode.MarkdownString(`**Divergence:** ${words.join('')}\n\n${links.join(' · ')}`);
  text.isTrusted = { enabledCommands: ['showFinding', 'debugInput'].map(commandId) };
  return text;
}

function runsText({ sets, inputs, background }: LineHover, isExact: boolean): vscode.MarkdownString {
  const lines: string[] = [];
  if (inputs.total === 0) lines.push('No input ran this line.');
  else {
    lines.push('| Set | &emsp;Inputs that ran this line&emsp; | Times |', '| :-- | :-: | --: |');
    for (const { name, inputs: ran, of, count } of sets) {
      lines.push(`| ${escaped(name)} | ${formatCount(ran)} of ${formatCount(of)} | ${formatCount(count)} |`);
    }
    const names = inputs.items.map(
      ({ name, outcome }) => escaped(name) + (outcome === 'failed' ? ' (failed)' : ''),
    );
    const more = inputs.total - names.length;
    lines.push('', `Run by ${names.join('; ')}${more > 0 ? ` and ${formatCount(more)} more` : ''}.`);
  }
  if (background > 0)
    lines.push('', `It ran ${counted(background, 'time')} outside any input, as in loading.`);
  if (!isExact) lines.push('', '_The file has been edited since this profile._');
  return new vscode.MarkdownString(lines.join('\n'));
}
