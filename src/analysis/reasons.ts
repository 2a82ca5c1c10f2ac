import type { Clue } from './clues';
import type { Contrast } from './contrast';
import type { Event } from './events';
import { evidenceWords } from './evidence';
import type { Relation } from './relations';
import type { Line, Outcome } from './sites';
import { sourceWords } from './words';

/** Why a line is blamed: a clue's event and the line's relation to it, or else the event of running the line. */
export interface Grounds {
  line: Line;
  event: Event;
  clue?: Clue;
  relation?: Relation;
}

export function reasonFor({ a, b }: Contrast, { line, event, clue, relation }: Grounds): string {
  const evidence = (verb: string): string => evidenceWords(a, event.inA, b, event.inB, verb);
  if (!clue || (clue.outcomes.length === 0 && relation === 'coincides')) return evidence('run this line');

  const { file, unit } = clue.unit.at;
  if (clue.outcomes.length === 0) return `calls \`${unit.name}\`, which ${evidence('run')}`;
  const words = ({ site, label }: Outcome): string => `\`${sourceWords(file.source, site.span)}\` ${label}`;
  const take = `${evidence('take')} ${clue.outcomes.map(words).reverse().join(' after ')}`;
  const number = file.lines.lineAt(clue.outcomes.at(-1)!.site.span.start);
  const place = file === line.at.file ? `line ${number}` : `${file.path}:${number}`;
  switch (relation!) {
    case 'decides':
    case 'prepares':
      return number === line.number ? take : `${take} (${place})`;
    case 'follows':
    case 'coincides':
      return `${take} (${place}), and only they run this line`;
    case 'near':
      return `${line.number < number ? 'before' : 'after'} ${place}, where ${take}`;
    case 'calls':
      return `calls \`${unit.name}\`, where ${take} (${place})`;
  }
}
