/** Points each finding of a soak run at the lines that most likely explain it. */
import { displayPath } from '../common/files';
import type { IterationDetails, SoakRecord } from '../inputs/soak/record';
import type { Input, Profile } from '../profile/profile';
import type { Suspect } from './comparison';
import { contrastOf, type NamedInputs } from './contrast';
import { firstParting } from './first-parting';
import { rankSuspects, suspectsOf } from './ranking';
import type { SoakFinding } from './soak-result';

const MAX_SUSPECTS = 50;
/** A descriptor that is only a number, or a socket that opens after a name lookup, leaves no trace of its caller. */
const OPENS =
  /\b(open|openSync|opendir|opendirSync|createReadStream|createWriteStream|listen|connect|createConnection|Worker)\s*\(/;

const detailsOf = (input: Input): IterationDetails => input.details as unknown as IterationDetails;

export function soakFindings({ profile, root, observations }: SoakRecord): SoakFinding[] {
  return observations.map(({ kept, origins, ...observation }) => {
    const { kind, iteration } = observation;
    const iterations = kept.map((index) => profile.inputs[index]);
    const those = (test: (details: IterationDetails) => boolean): Input[] =>
      iterations.filter((input) => test(detailsOf(input)));
    let suspects: Suspect[];
    if (origins) {
      const [what, unit] =
        kind === 'heap-leak'
          ? ['made in this function and kept', ' bytes']
          : ['opened here and left open', ''];
      suspects = origins.map(({ file, line, perCall }) => ({
        file: displayPath(root, file),
        line,
        score: perCall / origins[0].perCall,
        reason: `${what}: ${Number(perCall.toPrecision(2)).toLocaleString('en-US')}${unit} per iteration`,
      }));
      if (kind === 'handle-leak' && suspects.length === 0) suspects = openingLines(profile, iterations);
    } else if (kind === 'drift') {
      const early = those((each) => each.outcome === 'passed' && each.iteration < iteration);
      const late = those((each) => each.outcome === 'passed' && each.iteration >= iteration);
      suspects = partingLines(profile, { name: 'early', inputs: early }, { name: 'late', inputs: late });
    } else {
      const [passing, failing] = ['passed', kind].map((outcome) => those((each) => each.outcome === outcome));
      suspects = partingLines(
        profile,
        { name: 'passed', inputs: passing },
        { name: 'failed', inputs: failing },
      );
    }
    return { ...observation, suspects: suspects.slice(0, MAX_SUSPECTS).map(ofIterations) };
  });
}

/** Here a profile's inputs are a sample of iterations. The source's own words, in backticks, stay. */
function ofIterations(suspect: Suspect): Suspect {
  const reason = suspect.reason.replace(/`[^`]*`|\binput(s?)\b/g, (match, plural?: string) =>
    plural === undefined ? match : `sampled iteration${plural}`,
  );
  return { ...suspect, reason };
}

/** The usual ranking, led by the decision where the two kinds of iteration first part. */
function partingLines(profile: Profile, usual: NamedInputs, odd: NamedInputs): Suspect[] {
  if (odd.inputs.length === 0) return [];
  const contrast = contrastOf(profile, usual, odd);
  const suspects = suspectsOf(contrast);
  const first = firstParting(contrast);
  const index = suspects.findIndex(({ file, line }) => file === first?.file && line === first.line);
  return index < 0 ? suspects : [{ ...suspects[index], score: 1 }, ...suspects.toSpliced(index, 1)];
}

function openingLines(profile: Profile, iterations: Input[]): Suspect[] {
  const opens = ({ file, line }: Suspect): boolean =>
    OPENS.test(profile.files.find(({ path }) => path === file)!.lines.lineText(line));
  return rankSuspects(profile, [], iterations)
    .filter(opens)
    .map((suspect) => ({ ...suspect, reason: 'this line runs, and opens something' }));
}
