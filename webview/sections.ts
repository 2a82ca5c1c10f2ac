import type { Section, SectionContext } from './section';
import { sharedSection } from './shared/section';
import { axiomsSection } from './views/axioms';
import { coverageSection } from './views/coverage';
import { faultsSection } from './views/faults';
import { inputsSection } from './views/inputs';
import { matrixSection } from './views/matrix';
import { soakSection } from './views/soak';
import { spectraSection } from './views/spectra';
import { suspectsSection } from './views/suspects';
import { untestedSection } from './views/untested';

/** Each gives nothing for a profile that it has nothing to say about. */
type MakeSection = (context: SectionContext) => Section | undefined;

/** For what one source of inputs adds to a profile. These come first: they are why it was made. */
export const SOURCE_SECTIONS: MakeSection[] = [sharedSection, axiomsSection, soakSection, faultsSection];

/** These follow the divergences. */
export const PROFILE_SECTIONS: MakeSection[] = [
  suspectsSection,
  spectraSection,
  matrixSection,
  coverageSection,
  inputsSection,
  untestedSection,
];
