import { closeSync, mkdirSync, openSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { displayPath } from '../../common/files';
import { loadBundle } from '../../common/load-bundle';
import { UsageError } from '../../common/usage-error';
import { istanbulFiles, istanbulJson } from './istanbul-data';
import type * as Istanbul from './istanbul.entry';
import { markdownText } from './markdown';
import { type CoverageReportOptions, type Reporter, REPORTERS } from './options';
import { overviewText } from './overview';
import { hasLimits, type Shortfall, shortfallsOf } from './thresholds';
import type { CoverageView } from './view';

export interface CoverageReport {
  /** What the reporters that print have to say. */
  text: string;
  /** The files written, or of a folder of pages the first. */
  written: string[];
  /** The thresholds that were not reached. */
  shortfalls: Shortfall[];
}

export function runReporters(view: CoverageView, options: CoverageReportOptions): CoverageReport {
  const { reporters = [], thresholds = {}, out = 'coverage' } = options;
  const unknown = reporters.find((name) => !REPORTERS.includes(name));
  if (unknown) throw new UsageError(`no reporter is named "${unknown}". There are: ${REPORTERS.join(', ')}.`);
  const shortfalls = hasLimits(thresholds) ? shortfallsOf(view.figures, thresholds) : [];
  const root = resolve(options.cwd ?? '.');
  const writer = new ReportWriter(view, root, resolve(root, out), shortfalls, options.full);
  try {
    for (const name of new Set(reporters)) writer.run(name);
  } catch (error) {
    if (!(error instanceof Error && 'syscall' in error)) throw error;
    throw new UsageError(`the report can't be written: ${error.message}`, { file: out });
  }
  return { text: writer.text, written: writer.written, shortfalls };
}

class ReportWriter {
  text = '';
  readonly written: string[] = [];
  private runIstanbul: ReturnType<typeof Istanbul.istanbulReports> | undefined;

  constructor(
    private readonly view: CoverageView,
    private readonly root: string,
    private readonly dir: string,
    private readonly shortfalls: Shortfall[],
    private readonly full?: boolean,
  ) {}

  run(name: Reporter): void {
    switch (name) {
      case 'overview':
        this.text += overviewText(this.view, this.full);
        return;
      case 'markdown':
        return writeFileSync(
          this.output('coverage-summary.md'),
          markdownText(this.view, this.shortfalls, this.full),
        );
      case 'json':
        return this.writeJson(this.output('coverage-final.json'));
      case 'text':
        return this.istanbul(name, undefined, { maxCols: process.stdout.columns ?? 120 });
      case 'text-summary':
        return this.istanbul(name);
      case 'text-lcov':
        return this.istanbul('lcovonly', undefined, { file: '-' });
      case 'json-summary':
        return this.istanbul(name, 'coverage-summary.json');
      case 'cobertura':
        return this.istanbul(name, 'cobertura-coverage.xml');
      case 'clover':
        return this.istanbul(name, 'clover.xml');
      case 'html':
        return this.istanbul(name, 'index.html');
      case 'lcovonly':
        return this.istanbul(name, 'lcov.info');
      case 'lcov':
        this.run('lcovonly');
        return this.istanbul('html', 'lcov-report/index.html', { subdir: 'lcov-report' });
    }
  }

  private writeJson(path: string): void {
    const file = openSync(path, 'w');
    try {
      for (const text of istanbulJson(this.view.profile, this.view.inputs, this.root))
        writeFileSync(file, text);
    } finally {
      closeSync(file);
    }
  }

  private istanbul(name: Istanbul.IstanbulReport, file?: string, options = {}): void {
    const { root, dir } = this;
    const { profile, inputs } = this.view;
    if (!this.runIstanbul) {
      const files = new Map(profile.files.map((each) => [resolve(root, each.path), each]));
      this.runIstanbul = loadBundle<typeof Istanbul>('istanbul.cjs').istanbulReports({
        files: istanbulFiles(profile, inputs, root),
        dir,
        sourceOf: (path) => files.get(path)!.source,
      });
    }
    if (file) this.output(file);
    this.text += this.runIstanbul(name, { projectRoot: root, ...options });
  }

  private output(name: string): string {
    mkdirSync(this.dir, { recursive: true });
    const path = join(this.dir, name);
    this.written.push(displayPath(this.root, path));
    return path;
  }
}
