/** Profiles on disk, a piece at a time. */
import { closeSync, openSync, readSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { messageOf, UsageError } from '../common/usage-error';

const CHUNK_BYTES = 2 ** 18;

/** Keeps no file open between chunks, so that any number of profiles can be read side by side. */
export function readChunks(path: string, shownAs: string): Generator<Buffer> {
  return chunksOf(shownAs, (chunk, position) =>
    withFile(path, 'r', (file) => readSync(file, chunk, { position })),
  );
}

/** Keeps the file open while `use` takes its chunks, so that it may be replaced meanwhile. */
export function withChunks<T>(path: string, shownAs: string, use: (chunks: Iterable<Buffer>) => T): T {
  const file = reading(shownAs, () => openSync(path, 'r'));
  try {
    return use(chunksOf(shownAs, (chunk) => readSync(file, chunk)));
  } finally {
    closeSync(file);
  }
}

function* chunksOf(shownAs: string, fill: (chunk: Buffer, position: number) => number): Generator<Buffer> {
  for (let position = 0; ;) {
    const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
    const length = reading(shownAs, () => fill(chunk, position));
    if (length === 0) return;
    position += length;
    yield chunk.subarray(0, length);
  }
}

function reading<T>(shownAs: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw new UsageError(`the profile can't be read: ${messageOf(error)}`, { file: shownAs });
  }
}

/** Replaces the file in one step or, if `chunks` throws, not at all. */
export function writeChunks(path: string, chunks: Iterable<Buffer>, shownAs: string): void {
  // Machines may share the folder, so a process id would not do.
  const draft = `${path}.${Math.random().toString(36).slice(2)}`;
  try {
    withFile(draft, 'wx', (file) => {
      for (const chunk of joined(chunks)) writeFileSync(file, chunk);
    });
    renameSync(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    if (error instanceof UsageError) throw error;
    const reason = `the profile could not be saved, and any earlier one is unchanged: ${messageOf(error)}`;
    throw new UsageError(reason, { file: shownAs });
  }
}

/** A write for each short line would cost more than its bytes do. */
function* joined(pieces: Iterable<Buffer>): Generator<Buffer> {
  const waiting: Buffer[] = [];
  let bytes = 0;
  for (const piece of pieces) {
    waiting.push(piece);
    if ((bytes += piece.length) < CHUNK_BYTES) continue;
    yield Buffer.concat(waiting.splice(0));
    bytes = 0;
  }
  yield Buffer.concat(waiting);
}

function withFile<T>(path: string, flags: string, use: (file: number) => T): T {
  const file = openSync(path, flags);
  try {
    return use(file);
  } finally {
    closeSync(file);
  }
}
