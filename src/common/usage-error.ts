export interface ErrorPlace {
  file: string;
  line?: number;
  column?: number;
}

/** Bad usage or input. The command line prints its message alone and exits with status 2. */
export class UsageError extends Error {
  override readonly name = 'UsageError';

  constructor(
    readonly reason: string,
    readonly place?: ErrorPlace,
  ) {
    super(place ? `${[place.file, place.line, place.column].filter(Boolean).join(':')}: ${reason}` : reason);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
