/** One tab of the page. */
export interface Section {
  /** Named by the `showSection` message and the report's `#fragment`. */
  id: string;
  title: string;
  /** Fills `container` when the tab is first shown. */
  render(container: HTMLElement): void;
}

/** What a section may ask of the page. */
export interface SectionContext {
  /** The profile's `details`. */
  details: Record<string, unknown>;
  /** A `file:line` button that opens the source; plain text if the profile does not hold that file. */
  placeLink(place: { file: string; line: number }): HTMLElement;
}
