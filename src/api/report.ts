import { existsSync, mkdirSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { writeAtomically } from '../common/files';
import { messageOf, UsageError } from '../common/usage-error';
import type { Profile } from '../profile/profile';
import { Store, type StoreOptions } from '../profile/store';
import { reportData, type ReportDataOptions } from '../report/page/data';
import { standaloneHtml } from '../report/page/html';

export type { ReportDataOptions };

export interface ReportOptions extends StoreOptions, ReportDataOptions {
  /** Default: `report.html` in the store, which git ignores. */
  out?: string;
}

export interface ReportResult {
  /** Absolute. */
  file: string;
  profile: string;
  /** How many files' source the report holds. */
  embeddedFiles: number;
}

/** Writes a stored profile's report as one HTML file, which works offline and embeds the profiled source. */
export function report(options: ReportOptions = {}): ReportResult {
  const store = new Store(options);
  const profile = store.read(options.profile);

  const file =
    options.out === undefined ? resolve(store.dir, 'report.html') : resolve(store.cwd, options.out);
  const place = { file: options.out ?? file };
  // A slip such as `--out main.js` must not cost the user a file.
  if (!/\.html?$/i.test(file) && existsSync(file)) {
    throw new UsageError('this file exists and is no HTML file, so the report will not replace it.', place);
  }
  const html = reportHtml(profile, options);
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeAtomically(file, html);
  } catch (error) {
    throw new UsageError(`the report can't be written: ${messageOf(error)}`, place);
  }
  return { file, profile: profile.name, embeddedFiles: profile.files.length };
}

export function reportHtml(profile: Profile, options: ReportDataOptions = {}): string {
  return standaloneHtml(reportData(profile, options));
}
