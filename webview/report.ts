import type { RanPath } from '../src/analysis/contrast';
import type { FunctionCoverage } from '../src/analysis/coverage';
import { Lines } from '../src/common/lines';
import { isFragment } from '../src/graph/fragments';
import { pathsOf } from '../src/graph/paths';
import type { Unit } from '../src/graph/unit';
import type { FileContent } from '../src/profile/profile';
import type {
  ComparisonModel,
  FilePaths,
  FileTallies,
  ProfileModel,
  ReportModel,
} from '../src/report/page/model';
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

/** A `PathTally` by path id. It is filled file by file, for the ids that `Report` gives out or is asked about. */
export type Tally = Record<(typeof TALLY_COLUMNS)[number], Float64Array>;
const TALLY_COLUMNS = ['runs', 'inputs', 'example'] as const;

/** A column of a spectrum: one compared set, or all inputs where there is nothing to compare. */
export interface Side {
  tone: 'a' | 'b' | 'plain';
  name: string;
  size: number;
  tally: Tally;
}

export const keyOf = ({ file, unit }: UnitAddress): string => `${file}:${unit}`;

export function addressOf(item: { fileIndex: number; unitIndex: number }): UnitAddress {
  return { file: item.fileIndex, unit: item.unitIndex };
}

/** The model, with its files parsed on demand and its paths found by function. */
export class Report {
  readonly model: ReportModel;
  readonly sides: Side[];
  /** Of all inputs and background work. */
  readonly tally: Tally;
  private readonly files: (FileContent & { lines: Lines })[] = [];
  private readonly idsByUnit: number[][][] = [];
  private readonly units: Uint32Array;
  private readonly numbers: Float64Array;
  private readonly functions: Map<string, FunctionCoverage>;
  private readonly lines: Record<'content' | 'paths' | 'tallies', DataLine[]>;

  constructor([first, ...rest]: DataLine[]) {
    const profile = JSON.parse(first()) as ProfileModel;
    const [content, paths] = [rest.splice(0, profile.files.length), rest.splice(0, profile.files.length)];
    const [compared, ...tallies] = rest;
    const model = (this.model = { ...profile, ...(JSON.parse(compared()) as ComparisonModel) });
    const { comparison, inputs, pathFiles } = model;
    const column = (): Float64Array => new Float64Array(pathFiles.length);
    const emptyTally = (): Tally => ({ runs: column(), inputs: column(), example: column() });
    this.lines = { content, paths, tallies };
    this.units = new Uint32Array(pathFiles.length);
    this.numbers = column();
    this.tally = emptyTally();
    this.functions = new Map(
      (this.hasCoverage ? model.coverage.functions : []).map((each) => [keyOf(addressOf(each)), each]),
    );
    this.sides = comparison?.sets.map((name, index) => ({
      tone: index === 0 ? 'a' : 'b',
      name,
      size: comparison.sizes[name],
      tally: emptyTally(),
    })) ?? [{ tone: 'plain', name: 'All inputs', size: inputs.length, tally: this.tally }];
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
      const content = JSON.parse(this.lines.content[index]()) as FileContent;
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
    return this.readPaths(file)[unit] ?? [];
  }

  pathIdsIn(address: UnitAddress): number[] {
    return this.idsIn(address).filter((id) => !isFragment(this.numbers[id]));
  }

  pathAt(id: number): PathAddress {
    const file = this.model.pathFiles[id];
    this.readPaths(file);
    return { file, unit: this.units[id], number: this.numbers[id] };
  }

  decode(id: number): RanPath {
    const address = this.pathAt(id);
    return { ...pathsOf(this.code(address).unit).decode(address.number), id, number: address.number };
  }

  idOf(path: PathAddress): number | undefined {
    return this.idsIn(path).find((id) => this.numbers[id] === path.number);
  }

  /** The compared set that alone ran a path. */
  onlySide(id: number): Side | undefined {
    this.readPaths(this.model.pathFiles[id]);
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

  /** Fills in the columns of one file's paths, once. Returns the ids of those that ran, by unit. */
  private readPaths(file: number): number[][] {
    if (this.idsByUnit[file]) return this.idsByUnit[file];
    const { id: ids, unit, number, tally } = JSON.parse(this.lines.paths[file]()) as FilePaths;
    const copy = (from: number[], to: Float64Array | Uint32Array): void =>
      ids.forEach((id, at) => (to[id] = from[at]));
    copy(unit, this.units);
    copy(number, this.numbers);
    const ofSides = JSON.parse(this.lines.tallies[file]()) as FileTallies;
    for (const name of TALLY_COLUMNS) {
      copy(tally[name], this.tally[name]);
      ofSides.forEach((each, side) => copy(each[name], this.sides[side].tally[name]));
    }
    const byUnit: number[][] = [];
    ids.forEach((id, at) => tally.runs[at] > 0 && (byUnit[unit[at]] ??= []).push(id));
    return (this.idsByUnit[file] = byUnit);
  }
}
