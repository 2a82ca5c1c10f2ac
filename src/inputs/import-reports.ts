/** Other tools' coverage as inputs: one for each report. */
import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { displayPath } from '../common/files';
import { messageOf, UsageError } from '../common/usage-error';
import { fileFilter } from '../hooks/file-filter';
import { compileFileRules } from '../hooks/file-rules';
import { loadInstrumenter, withoutByteOrderMark } from '../instrument/cache';
import type { ModelHeader } from '../instrument/model';
import { addCount, type PathCounts, ProfileBuilder } from '../profile/builder';
import { fragmentsOf } from '../profile/import/evidence';
import { FileLocator } from '../profile/import/locate-file';
import { istanbulReadings, type Reading, v8Readings } from '../profile/import/readings';
import { readReport, type Report, reportFiles } from '../profile/import/reports';
import { ProfiledFile } from '../profile/profile';

export interface ReportChoice {
  /** A JSON file, or a folder of them. */
  path: string;
  /** The folder that URLs and other machines' paths are looked up in, before the working directory. */
  root?: string;
  include?: string[];
  exclude?: string[];
}

const MOST_LISTED = 10;

export class ReportImporter {
  readonly builder = new ProfileBuilder();
  private readonly cwd: string;
  private readonly locator: FileLocator;
  private readonly includes: (path: string) => boolean;
  private readonly files = new Map<string, ProfiledFile[]>();
  /** By path: why it was left out. */
  private readonly leftOut = new Map<string, string>();
  private hasUnknownArms = false;
  private hasCoarseCounts = false;

  /** Files of the same text as one of `known` take its graphs, so that the two can be compared. */
  constructor(
    cwd: string,
    private readonly choice: ReportChoice,
    known: ProfiledFile[] = [],
  ) {
    this.cwd = realpathSync(cwd);
    this.locator = new FileLocator(this.cwd, [...new Set([resolve(this.cwd, choice.root ?? '.'), this.cwd])]);
    const filter = fileFilter(compileFileRules(this.cwd, choice));
    this.includes = (path) => filter(resolve(this.cwd, path));
    for (const file of known) this.files.set(file.path, [file]);
  }

  async addTo(set: string): Promise<void> {
    const { builder, cwd } = this;
    const given = resolve(cwd, this.choice.path);
    for (const path of reportFiles(given, cwd)) {
      const name = displayPath(cwd, path);
      const counts: PathCounts = new Map();
      for await (const reading of this.readings(readReport(path, name))) this.count(reading, counts);
      // A process that ran none of the project, such as npm itself, is no input.
      if (counts.size > 0)
        builder.addInput({ name, kind: 'input', sets: [set], outcome: 'passed', pathless: true }, counts);
    }
    const reasons = [...this.leftOut].map(([path, reason]) => `${path} (${reason})`);
    const more = reasons.length > MOST_LISTED ? ` and ${reasons.length - MOST_LISTED} more` : '';
    const leftOut = `${reasons.slice(0, MOST_LISTED).join(', ')}${more}`;
    if (builder.inputs.length === 0) {
      const why = leftOut ? `Left out: ${leftOut}.` : 'Check the working directory, --root and --include.';
      throw new UsageError(`this shows none of the project's code as run. ${why}`, {
        file: displayPath(cwd, given) || '.',
      });
    }
    const notes = [
      'was imported: it has statements and branches but no paths.',
      this.hasUnknownArms &&
        'comes from a tool that has no counter for some branches, such as defaults; they count as not taken.',
      this.hasCoarseCounts &&
        'has functions of which V8 counted only the calls; all their statements count as run.',
      leftOut && `leaves out ${leftOut}.`,
    ];
    for (const note of notes) if (note) builder.notes.add(`${noteStart(set)}${note}`);
  }

  private async *readings(report: Report): AsyncGenerator<Reading> {
    const entries =
      report.kind === 'v8'
        ? report.scripts.map((script) => ({
            name: script.url,
            hasText: script.source !== undefined,
            read: (path: string) => {
              const isCoarse = script.functions.some(
                ({ isBlockCoverage, ranges }) => isBlockCoverage === false && ranges[0].count > 0,
              );
              this.hasCoarseCounts ||= isCoarse && this.includes(path);
              return v8Readings(script, path, this.cwd, report.maps[script.url]);
            },
          }))
        : Object.entries(report.files).map(([name, file]) => ({
            name,
            hasText: file.inputSourceMap !== undefined,
            read: (path: string) => istanbulReadings(file, path, this.cwd),
          }));
    for (const { name, hasText, read } of entries) {
      const { path, exists } = this.locator.locate(name) ?? {};
      if (path === undefined || (path.includes('node_modules/') && !this.includes(path))) continue;
      try {
        if (!exists && !hasText) throw new Error('not found here');
        // An excluded bundle may still hold included sources.
        yield* (await read(path)).filter((reading) => this.includes(reading.path));
      } catch (error) {
        if (this.includes(path)) this.leftOut.set(path, messageOf(error));
      }
    }
  }

  private count(reading: Reading, counts: PathCounts): void {
    const file = this.fileOf(reading);
    const evidence = file && reading.evidence(file);
    if (file && !evidence)
      this.leftOut.set(
        file.path,
        'the report is of another text: it has changed since, or was compiled without a source map',
      );
    if (!evidence) return;
    const index = this.builder.addFile(file);
    const fragments = fragmentsOf(file, evidence);
    this.hasUnknownArms ||= fragments.unknownArms > 0;
    fragments.counts.forEach((pairs, unit) => {
      for (const [number, count] of pairs) addCount(counts, this.builder.pathId(index, unit, number), count);
    });
  }

  private fileOf({ path, source: text }: Reading): ProfiledFile | undefined {
    const source = withoutByteOrderMark(text);
    const versions = this.files.get(path) ?? [];
    const known = versions.find((file) => file.source === source);
    if (known) return known;
    try {
      const [header, , content] = loadInstrumenter()
        .instrumentWithModel(resolve(this.cwd, path), source)
        .model.split('\n');
      const file = new ProfiledFile(path, (JSON.parse(header) as ModelHeader).hash, Buffer.from(content));
      this.files.set(path, [...versions, file]);
      return file;
    } catch (error) {
      this.leftOut.set(path, `it can't be parsed: ${(error as UsageError).reason ?? messageOf(error)}`);
      return undefined;
    }
  }
}

/** How each note on an imported set begins. */
export const noteStart = (set: string): string => `Set "${set}" `;
