/** Joins stored profiles, holding one input of each at a time. The result is the same in any order. */
import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { UsageError } from '../common/usage-error';
import { type PathCounts, ProfileBuilder, toSpectrum } from './builder';
import { type ProfileHead, ProfileReader } from './format';
import { type Input, ProfiledFile, type ProfileHeader } from './profile';
import { isShardNote, missingShards, type Shard, shardNotes, shardsOf, withoutShard } from './shards';

export interface MergeSource {
  /** Names the source in messages. */
  file: string;
  /** Each call reads the stored bytes from their start. */
  chunks(): Iterable<Buffer>;
  /** Put before its file names: the folder of a monorepo's package. */
  prefix: string;
}

export interface Merged {
  head: ProfileHead;
  inputCount: number;
  inputs: Iterable<Input>;
  missingShards: Shard[];
  /** Of the profiles that were merged. */
  headers: ProfileHeader[];
}

interface Part {
  header: ProfileHeader;
  prefix: string;
  reader: ProfileReader;
  /** The merged id of each of its paths. */
  ids: Uint32Array;
}

export function mergeProfiles(sources: MergeSource[], name?: string): Merged {
  const builder = new ProfileBuilder();
  const sameSource = new SourceCheck();
  const parts = inFixedOrder(sources).map(({ file, chunks, prefix }): Part => {
    const reader = new ProfileReader(chunks(), file);
    const { files, paths, ...header } = reader.head();
    const moved = files.map(({ path, hash, json }) => new ProfiledFile(posix.join(prefix, path), hash, json));
    sameSource.add(moved, file);
    const indexes = moved.map((each) => builder.addFile(each));
    const ids = Uint32Array.from(paths, (path) => builder.pathId(indexes[path.file], path.unit, path.number));
    return { header, prefix, reader, ids };
  });
  sameSource.refuseDifferences();

  const packages = [...new Set(parts.map(({ prefix }) => prefix))].map((prefix) => ({
    prefix,
    shards: parts.flatMap((part) => (part.prefix === prefix ? shardsOf(part.header) : [])),
  }));
  const header = mergedHeader(parts, name);
  header.notes.push(...packages.flatMap(({ shards, prefix }) => shardNotes(shards, prefix)));
  const missing = packages.flatMap(({ shards }) => missingShards(shards));
  // So that a later merge can tell when the run is complete.
  if (missing.length > 0 && packages.length === 1)
    header.details = { ...header.details, shards: packages[0].shards };
  return {
    head: { ...header, files: builder.files, paths: builder.paths },
    inputCount: parts.reduce((sum, { reader }) => sum + reader.inputCount, 0),
    inputs: mergedInputs(parts),
    missingShards: missing,
    headers: parts.map((part) => part.header),
  };
}

/** By package, then shard, then age: by what the profiles hold, and not by where they lie. */
function inFixedOrder(sources: MergeSource[]): MergeSource[] {
  const keyed = sources.map((source) => {
    const { file, chunks, prefix } = source;
    const { created, name, files, paths, ...rest } = new ProfileReader(chunks(), file).head();
    const shard = String(shardsOf({ created, name, ...rest })[0]?.index ?? 0).padStart(9, '0');
    return { source, key: JSON.stringify([prefix, shard, created, name, rest, files.length, paths.length]) };
  });
  keyed.sort((a, b) => (a.key < b.key ? -1 : 1));
  keyed.forEach(({ key, source }, index) => {
    const before = keyed[index - 1];
    if (before?.key !== key) return;
    const reason = `this is the same profile as ${before.source.file}; merging both would count its inputs twice.`;
    throw new UsageError(reason, { file: source.file });
  });
  return keyed.map(({ source }) => source);
}

function mergedHeader(parts: Part[], name?: string): ProfileHeader {
  const headers = parts.map(({ header }) => header);
  const [first] = headers;
  const inAll = (valueOf: (header: ProfileHeader) => unknown): boolean =>
    headers.every((header) => isDeepStrictEqual(valueOf(header), valueOf(first)));
  const isMoved = parts.some(({ prefix }) => prefix !== '');
  // Shards' commands can differ in more than their number: in a checkout's path, say.
  const areShards =
    shardsOf(first).length > 0 && inAll((header) => [header.name, shardsOf(header)[0]?.count]);
  const isOneRun = !isMoved && (areShards || inAll(({ origin }) => origin));
  const details = Object.entries(first.details ?? {}).filter(
    ([key]) => isOneRun && key !== 'shard' && key !== 'shards' && inAll((header) => header.details?.[key]),
  );
  return {
    name: name ?? (inAll((header) => header.name) ? first.name : 'merged'),
    created: headers.map(({ created }) => created).sort()[headers.length - 1],
    origin: isOneRun
      ? withoutShard(first.origin)
      : { kind: 'other', description: `a merge of ${parts.length} profiles` },
    sets: [...new Set(headers.flatMap(({ sets }) => sets))],
    notes: [...new Set(headers.flatMap(({ notes }) => notes))].filter((note) => !isShardNote(note)),
    ...(details.length > 0 && { details: Object.fromEntries(details) }),
  };
}

/** Inputs that were dealt out to shards come back in their first order; others follow part by part. */
function* mergedInputs(parts: Part[]): Generator<Input> {
  const queues = parts.map((part) => {
    const inputs = part.reader.inputs();
    return { part, inputs, next: inputs.next().value as Input | undefined };
  });
  const position = ({ next }: (typeof queues)[number]): number => Number(next!.details?.position ?? -1);
  for (;;) {
    const open = queues.filter(({ next }) => next);
    if (open.length === 0) return;
    const queue = open.reduce((best, each) =>
      each.part.prefix === best.part.prefix && position(each) < position(best) ? each : best,
    );
    yield renumbered(queue.next!, queue.part);
    queue.next = queue.inputs.next().value as Input | undefined;
  }
}

function renumbered({ spectrum, ...info }: Input, { ids, prefix }: Part): Input {
  const counts: PathCounts = new Map();
  spectrum.ids.forEach((id, index) => counts.set(ids[id], spectrum.counts[index]));
  const file = info.file === undefined ? {} : { file: posix.join(prefix, info.file) };
  return { ...info, ...file, spectrum: toSpectrum(counts) };
}

/** Finds the files that two profiles know by one name but with different contents. */
class SourceCheck {
  private readonly first = new Map<string, { contents: ProfiledFile[]; from: string }>();
  private readonly differences = new Map<string, string>();

  add(files: ProfiledFile[], from: string): void {
    for (const file of files) {
      const known = this.first.get(file.path) ?? { contents: [], from };
      this.first.set(file.path, known);
      if (known.from === from) known.contents.push(file);
      else if (!known.contents.some(({ hash }) => hash === file.hash)) {
        this.differences.set(file.path, `${known.from} and ${from}${causeOf(known.contents[0], file)}`);
      }
    }
  }

  refuseDifferences(): void {
    if (this.differences.size === 0) return;
    const lines = [...this.differences].map(([path, where]) => `  ${path}: between ${where}`).sort();
    const more = lines.length > 20 ? [`  and ${lines.length - 20} more`] : [];
    const advice = 'Record every part at one commit. To merge the packages of a monorepo, add --packages.';
    throw new UsageError(
      [
        'these profiles are of different source. These files differ:',
        ...lines.slice(0, 20),
        ...more,
        advice,
      ].join('\n'),
    );
  }
}

function causeOf(a: ProfiledFile, b: ProfiledFile): string {
  if (a.source === b.source)
    return ' (same text, but another version of Path Spectra or another build read it)';
  const [textA, textB] = [a, b].map(({ source }) => source.replaceAll('\r\n', '\n'));
  return textA === textB ? ' (in line ends only)' : '';
}
