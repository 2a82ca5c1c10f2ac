/** What the page and the editor say to each other. The page draws and asks; the editor acts. */

/** Files, units and inputs are named by their index in the profile that the page shows. */
export interface PathAddress {
  file: number;
  unit: number;
  /** Ball-Larus number within the unit. No input need have run it. */
  number: number;
}

/** The lines of `reportData`, each deflated, end to end: VS Code loses a message with hundreds of buffers. */
export interface SentData {
  data: Uint8Array;
  lengths: number[];
}

export type PageMessage =
  /** The page has loaded, or loaded again, and waits for `show`. */
  | { type: 'ready' }
  /** Select these offsets of the profiled source. */
  | { type: 'openSource'; file: number; start: number; end: number }
  /** Light this path in the source. */
  | ({ type: 'selectPath' } & PathAddress)
  | { type: 'compareSets'; a: string; b: string }
  /** Debug an input, stopped at this line. */
  | { type: 'debugInput'; input: number; file: number; line: number };

export type HostMessage =
  | ({ type: 'show' } & SentData)
  /** The cursor is at this offset of the profiled source. */
  | { type: 'cursor'; file: number; offset: number }
  | ({ type: 'showPath' } & PathAddress)
  /** Such as `coverage`, `soak`, `faults` or `shared`. */
  | { type: 'showSection'; section: string };

type Check = (value: unknown) => boolean;
type Checks<Message extends { type: string }> = {
  [Variant in Message as Variant['type']]: Record<Exclude<keyof Variant, 'type'>, Check>;
};

const index: Check = (value) => Number.isSafeInteger(value) && (value as number) >= 0;
const text: Check = (value) => typeof value === 'string';
const bytes: Check = (value) => value instanceof Uint8Array;
const indexes: Check = (value) => Array.isArray(value) && value.every(index);
const address = { file: index, unit: index, number: index };

function guard<Message extends { type: string }>(checks: Checks<Message>) {
  const byType = new Map(Object.entries(checks as Record<string, Record<string, Check>>));
  return (value: unknown): value is Message => {
    const message = Object(value) as Record<string, unknown>;
    const fields = byType.get(message.type as string);
    return fields !== undefined && Object.entries(fields).every(([name, check]) => check(message[name]));
  };
}

export const isPageMessage = guard<PageMessage>({
  ready: {},
  openSource: { file: index, start: index, end: index },
  selectPath: address,
  compareSets: { a: text, b: text },
  debugInput: { input: index, file: index, line: index },
});

export const isHostMessage = guard<HostMessage>({
  show: { data: bytes, lengths: indexes },
  cursor: { file: index, offset: index },
  showPath: address,
  showSection: { section: text },
});
