import {
  cpSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { displayPath, statIfThere } from '../common/files';
import { messageOf, UsageError } from '../common/usage-error';
import { fileFilter } from '../hooks/file-filter';
import { compileFileRules } from '../hooks/file-rules';
import { hasProbes, loadInstrumenter, withoutByteOrderMark } from '../instrument/cache';
import { DEFAULT_STORE } from '../profile/store';

export interface InstrumentFilesOptions {
  /** A file or folder. */
  source: string;
  /** Where the copy goes. */
  out: string;
  cwd?: string;
  include?: string[];
  exclude?: string[];
}

export interface InstrumentFilesResult {
  /** Sources that got probes. All other files are copied as they are. */
  instrumented: string[];
  unreadable: { file: string; problem: string }[];
}

/** Writes a copy with probes. It runs anywhere, and under `run` its counts go to the original files. */
export function instrumentFiles(options: InstrumentFilesOptions): InstrumentFilesResult {
  const root = realpathSync(options.cwd ?? '.');
  const stats = statIfThere(resolve(root, options.source));
  if (!stats) throw new UsageError('there is no such file or folder.', { file: options.source });
  const source = realpathSync(resolve(root, options.source));
  let out = resolve(root, options.out);
  const outStats = statIfThere(out);
  if (outStats) out = realpathSync(out);
  if (stats.isFile() && (outStats?.isDirectory() || /[\\/]$/.test(options.out)))
    out = join(out, basename(source));
  if (contains(out, source)) {
    throw new UsageError(`writing here could overwrite the source, ${options.source}. Name another place.`, {
      file: options.out,
    });
  }

  const includes = fileFilter(
    compileFileRules(root, { include: options.include ?? [source], exclude: options.exclude }),
  );
  const result: InstrumentFilesResult = { instrumented: [], unreadable: [] };
  const withProbes = (from: string): string | undefined => {
    const file = displayPath(root, from);
    const text = withoutByteOrderMark(readFileSync(from, 'utf8'));
    try {
      const code = hasProbes(text) ? text : loadInstrumenter().instrumentAheadOfTime(file, text);
      result.instrumented.push(file);
      return code;
    } catch (error) {
      result.unreadable.push({ file, problem: messageOf(error) });
      return undefined;
    }
  };
  const copy = (from: string): void => {
    const to = join(out, relative(source, from));
    mkdirSync(dirname(to), { recursive: true });
    // Never through a link that an earlier copy left, which may lead back to the source.
    rmSync(to, { force: true });
    const original = lstatSync(from);
    const code = original.isFile() && includes(from) ? withProbes(from) : undefined;
    if (code === undefined) cpSync(from, to);
    else writeFileSync(to, code, { mode: original.mode });
  };
  const visit = (folder: string): void => {
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      const path = join(folder, entry.name);
      if (path === out || NEVER_COPIED.has(entry.name)) continue;
      if (entry.isDirectory()) visit(path);
      else copy(path);
    }
  };
  try {
    if (stats.isFile()) copy(source);
    else visit(source);
  } catch (error) {
    throw new UsageError(`the copy can't be written: ${messageOf(error)}`, { file: options.out });
  }
  return result;
}

const NEVER_COPIED = new Set(['node_modules', '.git', DEFAULT_STORE]);

function contains(folder: string, path: string): boolean {
  return join(path, sep).startsWith(join(folder, sep));
}
