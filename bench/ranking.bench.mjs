// Where `compare` ranks the faulty line, beside statement-level Ochiai. docs/compare.md describes the corpora.
import { faultLines, api, isInFaultyFunction, ochiai, rankOf } from './ranking/ranks.mjs';
import { realBugs } from './ranking/real-bugs.mjs';
import { seededFaults } from './ranking/seeded-faults.mjs';
import { geometricMean, median, printTable } from './support.mjs';

const SEED = Number(process.env.RANKING_SEED ?? 2);
const FAULTS_PER_LIBRARY = Number(process.env.RANKING_FAULTS ?? 10);

const corpora = {
  'real bugs': realBugs('bugs'),
  'more real bugs': realBugs('more-bugs'),
  'held-out real bugs': realBugs('held-out-bugs'),
  'seeded faults': seededFaults(SEED, FAULTS_PER_LIBRARY),
};

function judge(subject) {
  const profile = api.openProfile({ cwd: subject.cwd, profile: subject.name });
  const faults = faultLines(profile, subject);
  const { suspects, divergences } = api.compare({ sets: ['passed', 'failed'] }, profile);
  const place = divergences.findIndex((each) => isInFaultyFunction(profile, each, faults)) + 1;
  return {
    name: subject.name,
    ours: rankOf(suspects, faults),
    ochiai: rankOf(ochiai(profile), faults),
    place,
  };
}

const summary = [];
const firsts = [];
for (const [corpus, subjects] of Object.entries(corpora)) {
  const results = Array.from(subjects, judge);
  printTable([
    [corpus, 'Path Spectra', 'Ochiai', 'place of the first divergence in the faulty function'],
    ...results.map(({ name, ours, ochiai, place }) => [name, `${ours}`, `${ochiai}`, place || 'none there']),
  ]);
  console.log();
  const places = results.map(({ place }) => place).filter(Boolean);
  firsts.push([corpus, results.length, places.length, places.filter((place) => place === 1).length]);
  for (const [method, key] of [
    ['Path Spectra', 'ours'],
    ['Ochiai', 'ochiai'],
  ]) {
    const ranks = results.map((result) => result[key]);
    const within = (top) => ranks.filter((rank) => rank <= top).length;
    summary.push([
      corpus,
      method,
      ranks.length,
      within(1),
      within(5),
      within(10),
      median(ranks),
      geometricMean(ranks),
    ]);
  }
}
printTable([
  ['corpus', 'method', 'faults', 'top 1', 'top 5', 'top 10', 'median rank', 'geometric mean'],
  ...summary,
]);
console.log();
printTable([
  ['corpus', 'faults', 'with a divergence in the faulty function', 'where it comes first'],
  ...firsts,
]);
