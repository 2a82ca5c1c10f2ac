/** Compares two sets, and ends. On a large profile that takes seconds, in which the analyst goes on answering. */
import { parentPort, workerData } from 'node:worker_threads';
import { compareSets } from '../../analysis/compare';
import { decodeProfile } from '../../profile/format';
import { comparisonData } from '../../report/page/data';
import type { ComparerTask } from './comparer';
import { MOST_SUSPECTS } from './findings';
import { packed } from './packed';

const { bytes, file, sets } = workerData as ComparerTask;
const profile = decodeProfile([Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)], file);
const comparison = compareSets(profile, ...sets);
// Every line that B ran is a suspect, and the editor lists only a few.
parentPort!.postMessage({ ...comparison, suspects: comparison.suspects.slice(0, MOST_SUSPECTS) });
parentPort!.postMessage(comparisonData(profile, comparison).map(packed));
