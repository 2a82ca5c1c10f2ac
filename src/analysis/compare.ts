import { UsageError } from '../common/usage-error';
import { pathsOf } from '../graph/paths';
import type { Profile } from '../profile/profile';
import type { Comparison, Divergence, Suspect } from './comparison';
import { type Contrast, contrastOf, type NamedInputs, RAN_BY } from './contrast';
import { cutNote } from './coverage';
import { divergencesOf } from './divergence';
import { suspectsOf } from './ranking';
import { inputsOfSet } from './sets';
import { counted } from './words';

/** Where set `b` parts from set `a`. Refuses a set that is unknown or empty. */
export function compareSets(profile: Profile, a: string, b: string): Comparison {
  const [first, second] = [a, b].map((name) => ({ name, inputs: inputsOfSet(profile, name) }));
  return compareInputs(profile, first, second);
}

/** The same for any two lists of the profile's inputs. */
export function compareInputs(profile: Profile, first: NamedInputs, second: NamedInputs): Comparison {
  if (first.name === second.name) {
    throw new UsageError(`"${first.name}" is named twice: comparing takes two different sets.`);
  }
  const contrast = contrastOf(profile, first, second);
  const { a, b } = contrast;
  const suspects = suspectsOf(contrast);
  const divergences = divergencesOf(contrast, suspects);
  return {
    sets: [a.name, b.name],
    sizes: { [a.name]: a.inputs.length, [b.name]: b.inputs.length },
    only: { [a.name]: countOnly(contrast, 'a', 'b'), [b.name]: countOnly(contrast, 'b', 'a') },
    pathless: contrast.pathless,
    startWith: isTelling(contrast, divergences.at(0), suspects.at(0)) ? 'divergences' : 'suspects',
    divergences,
    suspects,
    notes: [...profile.notes, ...caveats(contrast)],
  };
}

/** A faulty function often has no divergence. The first one then lies elsewhere, and few inputs show it. */
function isTelling({ profile, b }: Contrast, first?: Divergence, best?: Suspect): boolean {
  if (!first || first.kind === 'rate') return false;
  if (first.inputCounts[b.name] > b.inputs.length / 2) return true;
  const { lines, units } = profile.files[first.fileIndex];
  const { start, end } = units[first.unitIndex];
  return best?.file === first.file && lines.lineAt(start) <= best.line && best.line <= lines.lineAt(end);
}

function countOnly(contrast: Contrast, side: 'a' | 'b', other: 'a' | 'b'): Comparison['only'][string] {
  const only = { statements: 0, branches: 0, paths: 0 };
  const isOnly = (ranBy: number): boolean => ranBy === RAN_BY[side];
  for (const at of contrast.units) {
    only.statements += at.statements.filter(isOnly).length;
    only.branches += at.arms.filter(isOnly).length;
    if (contrast.pathless) continue;
    only.paths += at[side].filter(({ id }) => contrast[other].totals.inputs[id] === 0).length;
  }
  return only;
}

function caveats({ a, b, units, pathless }: Contrast): string[] {
  if (pathless) return ['Imported coverage has no paths, so only statements and branches were compared.'];
  const overlapped = [...a.inputs, ...b.inputs].filter((input) => input.overlapped).length;
  const cut = units.filter(({ unit }) => pathsOf(unit).isCut);
  return [
    ...(overlapped > 0
      ? [`${counted(overlapped, 'input')} overlapped with others, and may be charged with their paths too.`]
      : []),
    ...cut.map(({ file, unit }) =>
      cutNote({ name: unit.name, file: file.path, line: file.lines.lineAt(unit.nameSpan.start) }),
    ),
  ];
}
