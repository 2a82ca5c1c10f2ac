import { UsageError } from '../../common/usage-error';
import { planInputs, writtenEntries } from './plan-inputs';
import { jsonSource } from './source';

/** The inputs that a JSON inputs file spells out, with the names that a profile gives them. None if it has a fault. */
export function outlineInputsText(text: string): { name: string; set: string; line: number }[] {
  try {
    const source = jsonSource(text, '');
    const inputs = planInputs(source, (set) => writtenEntries(source, set, false), false);
    return inputs.map(({ name, set, line }) => ({ name, set, line }));
  } catch (error) {
    if (error instanceof UsageError) return [];
    throw error;
  }
}
