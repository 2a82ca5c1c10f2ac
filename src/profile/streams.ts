/** Profiles on disk, a piece at a time. */
import { randomUUID } from 'node:crypto';
import { closeSync, fsyncSync, openSync, readSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { messageOf, UsageError } from '../common/usage-error';

const CHUNK_BYTES = 2 ** 18;

/** Keeps no file open between chunks, so that any number of profiles can be read side by side. */
export function* readChunks(path: string, shownAs: string): Generator<Buffer> {
  for (let position = 0; ;) {
    const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
    let length: number;
    try {
      length = withFile(path, 'r', (file) => readSync(file, chunk, { position }));
    } catch (error) {
      throw new UsageError(`the profile can't be read: ${messageOf(error)}`, { file: shownAs });
    }
    if (length === 0) return;
    position += length;
    yield chunk.subarray(0, length);
  }
}

/** Replaces the file in one step or, if `chunks` throws, not at all. */
export function writeChunks(path: string, chunks: Iterable<Buffer>, shownAs: string): void {
  const draft = `${path}.${randomUUID()}`;
  try {
    withFile(draft, 'wx', (file) => {
      for (const chunk of chunks) writeFileSync(file, chunk);
      fsyncSync(file);
    });
    renameSync(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    if (error instanceof UsageError) throw error;
    const reason = `the profile could not be saved, and any earlier one is unchanged: ${messageOf(error)}`;
    throw new UsageError(reason, { file: shownAs });
  }
}

function withFile<T>(path: string, flags: string, use: (file: number) => T): T {
  const file = openSync(path, flags);
  try {
    return use(file);
  } finally {
    closeSync(file);
  }
}
