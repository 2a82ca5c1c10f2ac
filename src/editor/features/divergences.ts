/** The Path Divergences view. */
import { counted } from '../../analysis/words';
import type { Finding, Findings } from '../analyst/findings';
import type { Spot } from '../analyst/spots';
import { callOf, command } from '../commands';
import type { OpenProfile } from '../open-profile';
import type { Feature } from '../services';
import { reveal, showBesideReport } from '../views/reveal';
import { icon, inputRows, moreRows, type Row, RowTree } from '../views/rows';
import { vscode } from '../vscode';

const KIND_ICONS = {
  path: icon('git-branch', 'pathSpectra.divergence'),
  call: icon('call-incoming'),
  rate: icon('pulse'),
};

export const divergences: Feature = ({ profiles, litPath, report }) => {
  const tree = new RowTree('divergences');
  const refresh = (): void => {
    const profile = profiles.current;
    const findings = profile?.findings;
    const total = findings?.divergences.total ?? 0;
    const advice =
      findings?.startWith === 'suspects' ? 'These may be incidental: start with Suspect Lines.' : undefined;
    tree.view.description = findings && `${findings.sets[1]} against ${findings.sets[0]}`;
    tree.view.badge = { value: total, tooltip: counted(total, 'divergence') };
    tree.view.message = profile && total === 0 ? nothingFound(profile) : advice;
    tree.show(
      findings ? [...findingRows(profile, findings, undefined), ...moreRows(findings.divergences)] : [],
    );
  };
  return [
    tree,
    profiles.onDidChange(refresh),
    command('showFinding', async ({ path, spot }: Pick<Finding, 'path' | 'spot'>, at: Spot = spot) => {
      const profile = profiles.require();
      if (path) report.tell({ type: 'showPath', ...path });
      if (path) return litPath.show(profile, path, at);
      await litPath.clear();
      return reveal(profile, at, { preserveFocus: true });
    }),
    command('showLine', async (path: string, line: number = 1) => {
      const profile = profiles.require();
      const uri = profile.uriOf(path);
      const file = profile.fileOf(uri);
      if (file !== undefined)
        return reveal(profile, await profile.ask.lineSpot(file, line), { preserveFocus: true });
      return showBesideReport(uri, {
        selection: new vscode.Range(line - 1, 0, line - 1, 0),
        preserveFocus: true,
      });
    }),
  ];
};

function nothingFound({ findings, summary, isComparing }: OpenProfile): string {
  if (isComparing) return 'Comparing the sets…';
  if (findings) {
    const [a, b] = findings.sets;
    return `No divergence: "${b}" took no path that "${a}" didn't. Their values can still differ: see Suspect Lines.`;
  }
  if (!summary.hasCounts) return 'This profile holds no paths. What it found is in the report.';
  const sizeOf = (set: string): number => summary.sets.find(({ name }) => name === set)?.inputs ?? 0;
  const outcomes = `${counted(sizeOf('passed'), 'input')} passed and ${sizeOf('failed')} failed`;
  return `Nothing to compare: ${outcomes}. It takes two sets, or both passing and failing inputs.`;
}

/** What one finding merely causes is listed under it. */
function findingRows(profile: OpenProfile, findings: Findings, cause: number | undefined): Row[] {
  const { items } = findings.divergences;
  const listedCause = ({ causedBy }: Finding): number | undefined => items[causedBy ?? -1]?.index;
  return items
    .filter((finding) => listedCause(finding) === cause)
    .map((finding): Row & { finding: Finding } => ({
      finding,
      id: `${profile.summary.created} ${findings.sets} ${finding.index}`,
      label: finding.function,
      description: `${profile.placeOf(finding.spot)} · ${finding.evidence}`,
      tooltip: `${finding.summary}\n${profile.summary.files[finding.spot.file].file}`,
      icon: KIND_ICONS[finding.kind],
      contextValue: profile.summary.origin.kind === 'other' ? undefined : 'finding',
      command: callOf('showFinding', 'Show Path', finding),
      expanded: finding.index === 0,
      children: () => detailRows(profile, findings, finding),
    }));
}

async function detailRows(profile: OpenProfile, findings: Findings, finding: Finding): Promise<Row[]> {
  const [a, b] = findings.sets;
  const { steps, earlierSteps, instead, nearest, spot } = finding;
  const inputs = await profile.ask.inputsOfFinding(finding.index);
  const effects = findingRows(profile, findings, finding.index);
  const rows: (Row | false)[] = [
    earlierSteps > 0 && {
      label: `after ${counted(earlierSteps, 'earlier decision')}`,
      icon: icon('ellipsis'),
    },
    ...steps.map((step, index) => ({
      label: `${step.text} → ${step.outcome}`,
      description: `line ${step.spot.start.line + 1}`,
      icon:
        index === steps.length - 1
          ? icon('debug-breakpoint-log', 'pathSpectra.divergence')
          : icon('arrow-small-down'),
      command: callOf('showFinding', 'Show Decision', finding, step.spot),
    })),
    instead !== '' && {
      label: `${a} instead: ${instead}`,
      tooltip: `Show the most similar path of "${a}"`,
      icon: icon('arrow-swap'),
      command: callOf('showFinding', 'Show Path', { path: nearest, spot }),
    },
    {
      label: `${counted(inputs.total, 'input')} of ${b}`,
      icon: icon('list-unordered'),
      expanded: inputs.total <= 5,
      children: () => inputRows(profile, inputs, spot),
    },
    effects.length > 0 && {
      label: `leads to ${counted(effects.length, 'more difference')}`,
      icon: icon('type-hierarchy-sub'),
      children: () => effects,
    },
  ];
  return rows.filter((row) => row !== false);
}
