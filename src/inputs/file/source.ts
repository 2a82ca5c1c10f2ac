/** The two kinds of inputs file, JSON and module, brought to one checked form. */
import { type JsonPath, JsoncDocument } from '../../common/jsonc';
import { Lines } from '../../common/lines';
import { type ErrorPlace, UsageError } from '../../common/usage-error';
import { parse } from '../../syntax/parse';
import { loadFailure } from '../runner/function-runner';
import { loadError } from '../runner/unloadable';
import { LOAD_MILLISECONDS, type Silence, type WorkerOptions, WorkerProcess } from '../runner/worker-process';
import type { Failure, Reply, Request } from '../worker/protocol';
import { checkDocument } from './check-text';
import { ModulePlaces } from './module-places';
import { type InputsFile, inputsProblems } from './schema';

export interface InputsSource {
  value: InputsFile;
  /** In the order in which they are written. */
  sets: string[];
  placeOf(path: JsonPath): Required<ErrorPlace>;
}

function placeAt(file: string, lines: Lines, offset: number): Required<ErrorPlace> {
  const { line, column } = lines.positionAt(offset);
  return { file, line, column: column + 1 };
}

export function jsonSource(text: string, file: string): InputsSource {
  const document = new JsoncDocument(text);
  const lines = new Lines(text);
  const [problem] = checkDocument(document, lines);
  if (problem) throw new UsageError(problem.message, placeAt(file, lines, problem.start));
  return {
    value: document.value as InputsFile,
    sets: document.keysOf(['sets']),
    placeOf: (path) => placeAt(file, lines, document.spanOf(path).start),
  };
}

/** Puts one question to a process of its own, without probes. */
export async function ask<Kind extends 'described' | 'source'>(
  options: WorkerOptions,
  request: Request,
  kind: Kind,
  refuse: (failure: Failure) => Error,
): Promise<Extract<Reply, { kind: Kind }>> {
  const worker = new WorkerProcess<Request, Reply>(options);
  try {
    worker.send(request);
    const reply = await worker.next(LOAD_MILLISECONDS);
    if (reply.kind === kind) return reply as Extract<Reply, { kind: Kind }>;
    throw refuse(reply.kind === 'unloadable' ? reply.failure : loadFailure(reply as Silence));
  } finally {
    await worker.close();
  }
}

export async function moduleSource(
  text: string,
  file: string,
  module: string,
  root: string,
  options: WorkerOptions,
): Promise<InputsSource> {
  const places = new ModulePlaces(parse(text, file).program);
  const lines = new Lines(text);
  const placeOf: InputsSource['placeOf'] = (path) => placeAt(file, lines, places.offsetOf(path));
  const described = await ask(options, { kind: 'describe', module }, 'described', (failure) =>
    loadError(root, file, { file, line: 1 }, failure),
  );
  const [problem] = inputsProblems(described.value, described.hasOwnTarget);
  if (problem) throw new UsageError(problem.message, placeOf(problem.path));
  const value = described.value as InputsFile;
  const written = places.keysOf(['sets']).filter((name) => Object.hasOwn(value.sets, name));
  return { value, sets: [...new Set([...written, ...Object.keys(value.sets)])], placeOf };
}
