import type { Focus } from './function/focus';
import type { FunctionView } from './function/view';
import type { Report } from './report';

/** One tab of the page. */
export interface Section {
  /** Named by the `showSection` message and the report's `#fragment`. */
  id: string;
  title: string;
  /** Shown beside the title. */
  count?: number;
  /** Fills `container` when the tab is first shown. */
  render(container: HTMLElement): void;
}

/** What a section may ask of the page. */
export interface SectionContext {
  /** The profile's `details`. */
  details: Record<string, unknown>;
  /** A `file:line` button that opens the source; plain text if the profile does not hold that file. */
  placeLink(place: { file: string; line: number }): HTMLElement;
  report: Report;
  /** Shows a function's graph and source in the Function tab. */
  open(focus: Focus): void;
  /** A function view inside a section's own tab, which then follows the editor's cursor. */
  functionView(): FunctionView;
}
