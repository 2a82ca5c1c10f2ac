import { createRequire } from 'node:module';
import { join } from 'node:path';
import { ROOT } from '../support.mjs';

export const api = createRequire(import.meta.url)(join(ROOT, 'dist/api.cjs'));

/** The best rank of a faulty line. Ties take their average rank; a line that is not listed comes last. */
export function rankOf(suspects, faults) {
  const isFault = (suspect) =>
    faults.some(({ file, line }) => file === suspect.file && line === suspect.line);
  const best = suspects.find(isFault)?.score;
  if (best === undefined) return suspects.length + 1;
  const count = (test) => suspects.filter(({ score }) => test(score)).length;
  return count((score) => score > best) + (count((score) => score === best) + 1) / 2;
}

/** The usual method: each line scores as the best of the statements that start on it. */
export function ochiai(profile) {
  const statements = new Map();
  for (const { kind, outcome, spectrum } of profile.inputs) {
    if (kind !== 'input') continue;
    const ran = new Set();
    for (const id of spectrum.ids) {
      const { file, unit: index, number } = profile.paths[id];
      const { path, lines, units } = profile.files[file];
      for (const each of api.pathsOf(units[index]).decode(number).statements) {
        const statement = units[index].statements[each];
        if (!statements.has(statement)) {
          statements.set(statement, {
            file: path,
            line: lines.lineAt(statement.start),
            passed: 0,
            failed: 0,
          });
        }
        ran.add(statement);
      }
    }
    for (const statement of ran) statements.get(statement)[outcome]++;
  }
  // Ochiai's square times the number of failures orders lines alike, and one division keeps ties exact.
  const scored = [...statements.values()]
    .map(({ file, line, passed, failed }) => ({ file, line, score: failed ** 2 / (failed + passed) }))
    .sort((a, b) => a.score - b.score);
  return [...new Map(scored.map((each) => [`${each.file}:${each.line}`, each])).values()].sort(
    (a, b) => b.score - a.score,
  );
}

/** A case's faulty lines, with the line where the statement around a seeded fault starts. */
export function faultLines(profile, { faults, statementAround }) {
  if (!statementAround) return faults;
  const { file, offset } = statementAround;
  const { units, lines } = profile.files.find(({ path }) => path === file);
  const starts = units
    .flatMap(({ statements }) => statements)
    .filter(({ start, end }) => start <= offset && offset < end)
    .map(({ start }) => start);
  return [...faults, { file, line: lines.lineAt(Math.max(0, ...starts)) }];
}

/** Whether a finding lies in the innermost function around a faulty line. */
export function isInFaultyFunction(profile, { file, unitIndex, fileIndex }, faults) {
  const { units, lines } = profile.files[fileIndex];
  const around = (line) =>
    units.findLastIndex(({ start, end }) => lines.lineAt(start) <= line && line <= lines.lineAt(end));
  return faults.some((fault) => fault.file === file && around(fault.line) === unitIndex);
}
