/** Finds where the memory and handles that stay alive were made. */
import { type HeapProfiler, type Runtime, Session } from 'node:inspector/promises';
import { findSourceMap, type SourceMapping } from 'node:module';
import { fileOfScript } from '../worker/failures';
import type { Meter } from './meter';
import type { Origin } from './protocol';

type Place = Omit<Origin, 'perCall'>;
type IsProfiled = (file: string) => boolean;
/** Calls the input for a while, and says how often. */
type Repeat = () => Promise<number>;

const SAMPLE_BYTES = 128;

function summed(weighted: [Place, number][], calls: number): Origin[] {
  const origins = new Map<string, Origin>();
  for (const [{ file, line }, weight] of weighted) {
    const key = `${line} ${file}`;
    origins.set(key, { file, line, perCall: (origins.get(key)?.perCall ?? 0) + weight / calls });
  }
  return [...origins.values()].filter(({ perCall }) => perCall > 0).sort((a, b) => b.perCall - a.perCall);
}

export async function handleOrigins(meter: Meter, repeat: Repeat, isProfiled: IsProfiled): Promise<Origin[]> {
  meter.isTracing = true;
  const calls = await repeat();
  meter.isTracing = false;
  const places = meter.tracedFrames().flatMap((frames) => frames.find(({ file }) => isProfiled(file)) ?? []);
  return summed(
    places.map((place) => [place, 1]),
    calls,
  );
}

/** V8's sampler tells functions, not lines. What a built-in or a dependency makes counts for its caller. */
export async function heapOrigins(meter: Meter, repeat: Repeat, isProfiled: IsProfiled): Promise<Origin[]> {
  const session = new Session();
  session.connect();
  await session.post('HeapProfiler.startSampling', { samplingInterval: SAMPLE_BYTES });
  const calls = await repeat();
  meter.collect();
  const { profile } = await session.post('HeapProfiler.stopSampling');
  session.disconnect();

  const weighted: [Place, number][] = [];
  const visit = (
    { callFrame, selfSize, children }: HeapProfiler.SamplingHeapProfileNode,
    caller?: Place,
  ): void => {
    const place = isProfiled(fileOfScript(callFrame.url)) ? sourcePlaceOf(callFrame) : caller;
    if (place) weighted.push([place, selfSize]);
    for (const child of children) visit(child, place);
  };
  visit(profile.head);
  return summed(weighted, calls);
}

function sourcePlaceOf({ url, lineNumber, columnNumber }: Runtime.CallFrame): Place {
  const { originalSource, originalLine = 0 } = (findSourceMap(url)?.findEntry(lineNumber, columnNumber) ??
    {}) as Partial<SourceMapping>;
  if (originalSource) return { file: fileOfScript(originalSource), line: originalLine + 1 };
  return { file: fileOfScript(url), line: lineNumber + 1 };
}
