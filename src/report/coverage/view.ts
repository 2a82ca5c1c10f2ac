import { type Coverage, coverageOf } from '../../analysis/coverage';
import { cumulativeCoverage, type CumulativeRow } from '../../analysis/cumulative';
import { inputsForCoverage } from '../../analysis/sets';
import { counted } from '../../analysis/words';
import type { Input, Profile } from '../../profile/profile';

/** The coverage of a profile, or of one of its sets. Each part is worked out once, if a reporter asks. */
export class CoverageView {
  readonly inputs: Input[];
  #figures: Coverage | undefined;
  #cumulative: CumulativeRow[] | undefined;

  constructor(
    readonly profile: Profile,
    readonly set?: string,
  ) {
    this.inputs = inputsForCoverage(profile, set);
  }

  get figures(): Coverage {
    return (this.#figures ??= coverageOf(this.profile, this.inputs));
  }

  get cumulative(): CumulativeRow[] {
    return (this.#cumulative ??= cumulativeCoverage(this.profile, this.inputs));
  }

  /** Such as `profile "run", set "failed", 3 inputs`. */
  get title(): string {
    const count = this.inputs.filter(({ kind }) => kind === 'input').length;
    const set = this.set === undefined ? '' : `, set "${this.set}"`;
    return `profile "${this.profile.name}"${set}, ${counted(count, 'input')}`;
  }
}
