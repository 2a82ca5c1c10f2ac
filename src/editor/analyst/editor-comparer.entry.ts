/** Compares two sets, and ends. On a large profile that takes seconds, in which the analyst goes on answering. */
import { parentPort, workerData } from 'node:worker_threads';
import { compareSets } from '../../analysis/compare';
import { decodeProfile } from '../../profile/format';
import { comparisonData } from '../../report/page/data';
import type { ComparerTask } from './comparer';
import { excerptOf } from './findings';
import { packed } from './packed';

const { bytes, file, sets } = workerData as ComparerTask;
const profile = decodeProfile([Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)], file);
const comparison = compareSets(profile, ...sets);
parentPort!.postMessage(excerptOf(comparison));
parentPort!.postMessage(comparisonData(profile, comparison).map(packed));
