import type { RanPath } from '../src/analysis/contrast';
import type { FunctionCoverage } from '../src/analysis/coverage';
import type { PathTally } from '../src/analysis/path-tally';
import { Lines } from '../src/common/lines';
import { isFragment } from '../src/graph/fragments';
import { pathsOf } from '../src/graph/paths';
import type { Unit } from '../src/graph/unit';
import type { FileContent } from '../src/profile/profile';
import type { ReportModel } from '../src/report/page/model';
import type { PathAddress } from '../src/report/page/protocol';
import type { DataLine } from './data-lines';

export interface UnitAddress {
  file: number;
  unit: number;
}

/** A unit with all that is needed to put it in words. */
export interface Code {
  unit: Unit;
  source: string;
  lines: Lines;
}

/** A column of a spectrum: one compared set, or all inputs where there is nothing to compare. */
export interface Side {
  tone: 'a' | 'b' | 'plain';
  name: string;
  size: number;
  tally: PathTally;
}

export const keyOf = ({ file, unit }: UnitAddress): string => `${file}:${unit}`;

export function addressOf(item: { fileIndex: number; unitIndex: number }): UnitAddress {
  return { file: item.fileIndex, unit: item.unitIndex };
}

/** The model, with its files parsed on demand and its paths found by function. */
export class Report {
  readonly model: ReportModel;
  readonly sides: Side[];
  private readonly fileTexts: DataLine[];
  private readonly files: (FileContent & { lines: Lines })[] = [];
  private readonly idsByUnit: number[][][];
  private readonly functions: Map<string, FunctionCoverage>;

  constructor([compared, rest, ...fileTexts]: DataLine[]) {
    const model = (this.model = { ...JSON.parse(compared()), ...JSON.parse(rest()) } as ReportModel);
    const { paths, comparison, inputs, tally } = model;
    this.fileTexts = fileTexts;
    this.idsByUnit = model.files.map(() => []);
    tally.runs.forEach((runs, id) => {
      if (runs > 0) (this.idsByUnit[paths.file[id]][paths.unit[id]] ??= []).push(id);
    });
    this.functions = new Map(
      (this.hasCoverage ? model.coverage.functions : []).map((each) => [keyOf(addressOf(each)), each]),
    );
    this.sides = comparison?.sets.map((name, index) => ({
      tone: index === 0 ? 'a' : 'b',
      name,
      size: comparison.sizes[name],
      tally: comparison.tallies[index],
    })) ?? [
      {
        tone: 'plain',
        name: 'All inputs',
        size: inputs.length,
        tally,
      },
    ];
  }

  /** False for a profile that holds source only to show places in it, so that nothing is known of what ran. */
  get hasCoverage(): boolean {
    return this.model.files.length > 0 && this.model.inputs.length > 0;
  }

  get notes(): string[] {
    const { coverage, comparison } = this.model;
    return [...new Set([...coverage.notes, ...(comparison?.notes ?? [])])];
  }

  file(index: number): FileContent & { lines: Lines } {
    if (!this.files[index]) {
      const content = JSON.parse(this.fileTexts[index]()) as FileContent;
      this.files[index] = { ...content, lines: new Lines(content.source) };
    }
    return this.files[index];
  }

  code({ file, unit }: UnitAddress): Code {
    const { units, source, lines } = this.file(file);
    return { unit: units[unit], source, lines };
  }

  figures(address: UnitAddress): FunctionCoverage | undefined {
    return this.functions.get(keyOf(address));
  }

  /** Ids of all that ran in a unit, imported fragments included. */
  idsIn({ file, unit }: UnitAddress): number[] {
    return this.idsByUnit[file][unit] ?? [];
  }

  pathIdsIn(address: UnitAddress): number[] {
    return this.idsIn(address).filter((id) => !isFragment(this.model.paths.number[id]));
  }

  pathAt(id: number): PathAddress {
    const { file, unit, number } = this.model.paths;
    return { file: file[id], unit: unit[id], number: number[id] };
  }

  decode(id: number): RanPath {
    const address = this.pathAt(id);
    return { ...pathsOf(this.code(address).unit).decode(address.number), id, number: address.number };
  }

  idOf(path: PathAddress): number | undefined {
    return this.idsIn(path).find((id) => this.model.paths.number[id] === path.number);
  }

  /** The compared set that alone ran a path. */
  onlySide(id: number): Side | undefined {
    const ran = this.sides.filter(({ tally }) => tally.inputs[id] > 0);
    return this.sides.length === 2 && ran.length === 1 ? ran[0] : undefined;
  }

  /** The innermost unit around an offset. */
  unitAt(file: number, offset: number): UnitAddress {
    let unit = 0;
    const { units } = this.file(file);
    units.forEach(({ start, end }, index) => {
      if (start <= offset && offset < end && start >= units[unit].start) unit = index;
    });
    return { file, unit };
  }
}
