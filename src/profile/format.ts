/** The stored profile: one JSON value a line. docs/profile-format.md describes it. */
import { crc32 } from 'node:zlib';
import { messageOf, UsageError } from '../common/usage-error';
import { parseInputLine, inputLine } from './input-line';
import { type Input, type PathRef, type Profile, ProfiledFile, type ProfileHeader } from './profile';

export const FORMAT_VERSION = 1;
const FORMAT = 'path-spectra';
const LINE_END = Buffer.from('\n');

interface StoredHeader extends ProfileHeader {
  format: string;
  version: number;
  files: { path: string; hash: string }[];
  inputs: number;
}

/** All of a profile but its inputs, which are most of its size. */
export type ProfileHead = Omit<Profile, 'inputs'>;

/** The stored bytes piece by piece, taking one input at a time. */
export function* encodeLines(
  head: ProfileHead,
  inputCount: number,
  inputs: Iterable<Input>,
): Generator<Buffer> {
  const { files, paths, ...header } = head;
  let sum = 0;
  const summed = (bytes: Buffer): Buffer => ((sum = crc32(bytes, sum)), bytes);
  const line = (value: unknown): Buffer => summed(Buffer.from(`${JSON.stringify(value)}\n`));
  yield line({
    format: FORMAT,
    version: FORMAT_VERSION,
    ...header,
    files: files.map(({ path, hash }) => ({ path, hash })),
    inputs: inputCount,
  } satisfies StoredHeader);
  for (const { json } of files) yield* [summed(json), summed(LINE_END)];
  yield line(paths.flatMap(({ file, unit, number }) => [file, unit, number]));
  for (const input of inputs) yield summed(inputLine(input));
  yield line({ crc32: sum });
}

/** `file` names the profile in errors. */
export function decodeProfile(chunks: Iterable<Buffer>, file: string): Profile {
  const reader = new ProfileReader(chunks, file);
  return { ...reader.head(), inputs: [...reader.inputs()] };
}

/** Reads a profile from its bytes, in chunks of any size, holding one line at a time. */
export class ProfileReader {
  inputCount = 0;
  private pathCount = 0;
  private readonly lines: Iterator<Buffer, void>;
  private lineNumber = 0;
  private sum = 0;

  constructor(
    chunks: Iterable<Buffer>,
    private readonly file: string,
  ) {
    this.lines = linesOf(chunks);
  }

  /** Comes first, and only once. */
  head(): ProfileHead {
    const header = this.readHeader();
    const head = this.checked(() => this.readHead(header));
    this.inputCount = header.inputs;
    this.pathCount = head.paths.length;
    return head;
  }

  /** Damage may show only at the end, so nothing is sure until the last input has been taken. */
  *inputs(): Generator<Input> {
    for (let left = this.inputCount; left > 0; left--) yield this.checked(() => this.readInput());
    this.checked(() => {
      const expected = `${JSON.stringify({ crc32: this.sum })}\n`;
      demand(this.nextLine().toString() === expected && this.lines.next().done, 'the checksum differs');
    });
  }

  private readHeader(): StoredHeader {
    const { file } = this;
    let header: StoredHeader | undefined;
    try {
      header = this.nextValue<StoredHeader>();
    } catch (error) {
      if (error instanceof UsageError) throw error;
      // Refused below, like any other file that is no profile.
    }
    if (header?.format !== FORMAT || !Number.isInteger(header.version))
      throw new UsageError('this is not a Path Spectra profile, or its first line is damaged.', { file });
    if (header.version > FORMAT_VERSION) {
      throw new UsageError(
        `this profile has format version ${header.version}, from a newer Path Spectra; this one reads up to version ${FORMAT_VERSION}. Upgrade to open it.`,
        { file },
      );
    }
    return header;
  }

  private readHead({ name, created, origin, sets, notes, details, ...stored }: StoredHeader): ProfileHead {
    const isWhole = typeof name === 'string' && origin?.kind && Array.isArray(sets) && Array.isArray(notes);
    demand(isWhole && isIndex(stored.inputs, Infinity), 'the header is incomplete');
    // Copied, so that the spectra's text can be freed.
    const files = stored.files.map(
      ({ path, hash }) => new ProfiledFile(path, hash, Buffer.from(this.nextLine().subarray(0, -1))),
    );
    const flat = this.nextValue<number[]>();
    const paths: PathRef[] = [];
    for (let index = 0; index < flat.length; index += 3) {
      const path = { file: flat[index], unit: flat[index + 1], number: flat[index + 2] };
      const isPath = isIndex(path.file, files.length) && isIndex(path.unit, Infinity);
      demand(isPath && Number.isInteger(path.number), 'a path is in no file');
      paths.push(path);
    }
    return { name, created, origin, sets, notes, ...(details && { details }), files, paths };
  }

  private readInput(): Input {
    const { info, gaps, counts } = parseInputLine(this.nextLine());
    const hasSpectrum = gaps && counts && gaps.length === counts.length;
    demand(
      hasSpectrum && typeof info.name === 'string' && Array.isArray(info.sets),
      'an input is incomplete',
    );
    const ids = new Uint32Array(gaps.length);
    const { pathCount } = this;
    for (let index = 0, id = 0; index < ids.length; index++) {
      ids[index] = id += gaps[index];
      demand(id >= 0 && id < pathCount, 'an input ran a path that is not listed');
    }
    return { ...info, spectrum: { ids, counts: new Float64Array(counts) } };
  }

  private nextLine(): Buffer {
    const { value } = this.lines.next();
    this.lineNumber++;
    if (!value) throw new Error('it ends too early');
    this.sum = crc32(value, this.sum);
    return value;
  }

  private nextValue<T>(): T {
    return JSON.parse(this.nextLine().toString()) as T;
  }

  private checked<T>(read: () => T): T {
    try {
      return read();
    } catch (error) {
      if (error instanceof UsageError) throw error;
      const cause = error instanceof SyntaxError ? 'a line is not JSON' : messageOf(error);
      throw new UsageError(
        `this profile is damaged (${cause}): it was cut short or changed after it was written. Record it again.`,
        { file: this.file, line: this.lineNumber },
      );
    }
  }
}

function demand(holds: unknown, cause: string): asserts holds {
  if (!holds) throw new Error(cause);
}

function isIndex(value: number, length: number): boolean {
  return Number.isInteger(value) && value >= 0 && value < length;
}

/** Each line with its line end. */
function* linesOf(chunks: Iterable<Buffer>): Generator<Buffer, void> {
  let begun: Buffer[] = [];
  for (const chunk of chunks) {
    let at = 0;
    for (let end; (end = chunk.indexOf(LINE_END[0], at) + 1) > 0; at = end) {
      const rest = chunk.subarray(at, end);
      yield begun.length === 0 ? rest : Buffer.concat([...begun, rest]);
      begun = [];
    }
    if (at < chunk.length) begun.push(chunk.subarray(at));
  }
  if (begun.length > 0) yield Buffer.concat(begun);
}
