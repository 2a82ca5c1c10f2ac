import { Lines, type Span } from '../../common/lines';

export const AXIOM_FILE_KINDS = ['axioms', 'signatures', 'aliases', 'vectors'] as const;
export type AxiomFileKind = (typeof AXIOM_FILE_KINDS)[number];

/** The text of the four files. One that is missing counts as empty. */
export type AxiomTexts = Partial<Record<AxiomFileKind, string>>;

/** Lines and columns count from 1; the end is exclusive. */
export interface AxiomPlace {
  kind: AxiomFileKind;
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
}

export interface AxiomProblem extends AxiomPlace {
  message: string;
}

const MAX_PROBLEMS = 500;

/** Abandons the check: a file with so many faults is of some other kind. */
export class TooManyProblems extends Error {}

/** One of the four files, and what is wrong in it. */
export class SourceFile {
  readonly text: string;
  readonly problems: AxiomProblem[] = [];
  private readonly lines: Lines;

  constructor(
    readonly kind: AxiomFileKind,
    text = '',
  ) {
    this.text = text.replace(/^\uFEFF/, '');
    this.lines = new Lines(this.text);
  }

  placeOf({ start, end }: Span): AxiomPlace {
    const from = this.lines.positionAt(start);
    const to = this.lines.positionAt(end);
    return {
      kind: this.kind,
      line: from.line,
      column: from.column + 1,
      endLine: to.line,
      endColumn: to.column + 1,
    };
  }

  lineOf({ start }: Span): number {
    return this.lines.lineAt(start);
  }

  /** Returns nothing, so that a check can report and give up in one statement. */
  report(span: Span, message: string): undefined {
    if (this.problems.push({ ...this.placeOf(span), message }) === MAX_PROBLEMS) throw new TooManyProblems();
  }
}

/** Abandons the entry that is being read. */
export class Misread extends Error {
  constructor(
    readonly span: Span,
    message: string,
  ) {
    super(message);
  }
}
