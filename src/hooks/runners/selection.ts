import { readFileSync } from 'node:fs';

/** Names a JSON file that holds a `TestSelection`. */
export const SELECTION_VARIABLE = 'PATH_SPECTRA_SELECTION';

/** Says what to leave out, so that tests which nobody knew of still run. Files are absolute. */
export interface TestSelection {
  /** By test file, the `TestDetails.id` of each test to skip. */
  skip?: Record<string, string[]>;
  /** Files with nothing to run. Mocha still loads them, since its files share hooks and globals. */
  skipFiles?: string[];
  /** Files to start first, in this order. */
  first?: string[];
}

export class Selection {
  private readonly skipped = new Map<string, Set<string>>();
  private readonly skippedFiles: Set<string>;
  private readonly ranks: Map<string, number>;

  constructor({ skip = {}, skipFiles = [], first = [] }: TestSelection) {
    for (const [file, ids] of Object.entries(skip)) this.skipped.set(file, new Set(ids));
    this.skippedFiles = new Set(skipFiles);
    this.ranks = new Map(first.map((file, index) => [file, index]));
  }

  static fromEnvironment(): Selection | undefined {
    const file = process.env[SELECTION_VARIABLE];
    return file ? new Selection(JSON.parse(readFileSync(file, 'utf8')) as TestSelection) : undefined;
  }

  skipsFile(file: string): boolean {
    return this.skippedFiles.has(file);
  }

  skips(file: string, id: string): boolean {
    return this.skipsFile(file) || (this.skipped.get(file)?.has(id) ?? false);
  }

  /** Items whose files are not named keep their order, after the others. */
  ordered<T>(items: T[], fileOf: (item: T) => string): T[] {
    const rank = (item: T): number => this.ranks.get(fileOf(item)) ?? this.ranks.size;
    return items.toSorted((a, b) => rank(a) - rank(b));
  }
}
