/** Compares two sets, and ends. On a large profile that takes seconds, in which the analyst goes on answering. */
import { parentPort, workerData } from 'node:worker_threads';
import { compareSets } from '../../analysis/compare';
import { decodeProfile } from '../../profile/format';
import { comparisonData } from '../../report/page/data';
import type { Compared, ComparerTask } from './comparer';
import { packed } from './packed';

const { bytes, file, sets } = workerData as ComparerTask;
const profile = decodeProfile([Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)], file);
const comparison = compareSets(profile, ...sets);
parentPort!.postMessage({
  comparison,
  forPage: comparisonData(profile, comparison).map(packed),
} satisfies Compared);
