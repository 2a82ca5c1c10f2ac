/** The stored profile: one JSON value a line. docs/profile-format.md describes it. */
import { crc32 } from 'node:zlib';
import { UsageError } from '../common/usage-error';
import {
  type Input,
  type InputInfo,
  type PathRef,
  type Profile,
  ProfiledFile,
  type ProfileHeader,
} from './profile';

export const FORMAT_VERSION = 1;
const FORMAT = 'path-spectra';
const LINE_END = Buffer.from('\n');

interface StoredHeader extends ProfileHeader {
  format: string;
  version: number;
  files: { path: string; hash: string }[];
  inputs: number;
}

interface StoredInput extends InputInfo {
  /** Each path id less the one before. */
  gaps: number[];
  counts: number[];
}

export function encodeProfile({ files, paths, inputs, ...header }: Profile): Buffer {
  const chunks: Buffer[] = [];
  const addLine = (value: unknown): void => void chunks.push(Buffer.from(JSON.stringify(value)), LINE_END);
  addLine({
    format: FORMAT,
    version: FORMAT_VERSION,
    ...header,
    files: files.map(({ path, hash }) => ({ path, hash })),
    inputs: inputs.length,
  } satisfies StoredHeader);
  for (const { json } of files) chunks.push(json, LINE_END);
  addLine(paths.flatMap(({ file, unit, number }) => [file, unit, number]));
  for (const { spectrum, ...info } of inputs) {
    const { ids } = spectrum;
    const gaps: number[] = [];
    const counts: number[] = [];
    for (let index = 0; index < ids.length; index++) {
      gaps.push(index === 0 ? ids[0] : ids[index] - ids[index - 1]);
      counts.push(spectrum.counts[index]);
    }
    addLine({ ...info, gaps, counts } satisfies StoredInput);
  }
  addLine({ crc32: chunks.reduce((sum, chunk) => crc32(chunk, sum), 0) });
  return Buffer.concat(chunks);
}

/** `file` names the profile in errors. */
export function decodeProfile(bytes: Buffer, file: string): Profile {
  let at = 0;
  const nextLine = (): Buffer => {
    const end = bytes.indexOf(LINE_END, at);
    return bytes.subarray(at, (at = end < 0 ? bytes.length : end + 1) - (end < 0 ? 0 : 1));
  };
  const nextValue = <T>(): T => JSON.parse(nextLine().toString()) as T;

  const { name, created, origin, sets, notes, details, ...stored } = checkedHeader(nextLine(), file);
  checkSum(bytes, file);
  // Copied, so that the spectra's text can be freed.
  const files = stored.files.map(({ path, hash }) => new ProfiledFile(path, hash, Buffer.from(nextLine())));
  const flat = nextValue<number[]>();
  const paths: PathRef[] = [];
  for (let index = 0; index < flat.length; index += 3) {
    paths.push({ file: flat[index], unit: flat[index + 1], number: flat[index + 2] });
  }
  const inputs: Input[] = [];
  while (inputs.length < stored.inputs) {
    const { gaps, counts, ...info } = nextValue<StoredInput>();
    const ids = new Uint32Array(gaps);
    for (let index = 1; index < ids.length; index++) ids[index] += ids[index - 1];
    inputs.push({ ...info, spectrum: { ids, counts: new Float64Array(counts) } });
  }
  return { name, created, origin, sets, notes, ...(details && { details }), files, paths, inputs };
}

function checkedHeader(line: Buffer, file: string): StoredHeader {
  let header: StoredHeader | undefined;
  try {
    header = JSON.parse(line.toString()) as StoredHeader;
  } catch {
    // Refused below, like any other file that is no profile.
  }
  if (header?.format !== FORMAT)
    throw new UsageError('this is not a Path Spectra profile, or its first line is damaged.', { file });
  if (header.version > FORMAT_VERSION) {
    throw new UsageError(
      `this profile has format version ${header.version}, from a newer Path Spectra; this one reads up to version ${FORMAT_VERSION}. Upgrade to open it.`,
      { file },
    );
  }
  return header;
}

function checkSum(bytes: Buffer, file: string): void {
  const end = bytes.lastIndexOf(LINE_END, -2) + 1;
  if (bytes.subarray(end).toString() !== `${JSON.stringify({ crc32: crc32(bytes.subarray(0, end)) })}\n`) {
    throw new UsageError(
      'this profile is damaged: it was cut short or changed after it was written. Record it again.',
      { file },
    );
  }
}
