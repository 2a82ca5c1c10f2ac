import { writeFileSync } from 'node:fs';
import { inflateRawSync } from 'node:zlib';
import { countFiles, type UnitCounts } from '../../analysis/counts';
import { type Coverage, coverageOf, type FileCoverage } from '../../analysis/coverage';
import type { Figures, Ratio } from '../../analysis/figures';
import { type LineRuns, lineRuns } from '../../analysis/line-runs';
import { comparableSets, inputsForCoverage, inputsOfSet, listSets, type SetSize } from '../../analysis/sets';
import { soakOf, type SoakResult } from '../../analysis/soak-result';
import type { Span } from '../../common/lines';
import { surroundingsOf } from '../../hooks/surroundings';
import type { SirDetails } from '../../inputs/sir/result';
import type { AxiomDetails } from '../../profile/axiom-details';
import { decodeProfile } from '../../profile/format';
import type { Origin } from '../../profile/profile';
import type { Hazard, SharedModel } from '../../profile/shared/model';
import { readChunks } from '../../profile/streams';
import { comparisonData, profileData } from '../../report/page/data';
import { standaloneHtml } from '../../report/page/html';
import type { PathAddress, SentData } from '../../report/page/protocol';
import { breakpointsFor } from './breakpoints';
import { type Compared, compareInWorker } from './comparer';
import { divergencesIn, type Finding, findingOf, type Findings, findingsOf } from './findings';
import { type FilterChoices, filterChoices, type Gutters, guttersOf } from './gutters';
import { packed, sentData } from './packed';
import { drawPath, type PathChoice, pathChoices, type PathDrawing } from './paths';
import type { Point, Spot } from './spots';
import { type InputRow, ranAnyOf, type Some, Subject } from './subject';
import { type TestName, testNameOf } from './test-name';

const MOST_INPUTS = 50;

export interface Summary {
  name: string;
  created: string;
  origin: Origin;
  /** Every command that added to it. */
  commands: string[][];
  /** The sets that were named when it was recorded. */
  namedSets: string[];
  notes: string[];
  sets: SetSize[];
  /** False for a profile of shared state, which holds source but no counts. */
  hasCounts: boolean;
  total: Figures;
  files: FileCoverage[];
}

export interface FunctionMark {
  unit: number;
  name: Spot;
  whole: Spot;
  paths: Ratio;
  cut: boolean;
}

export interface LineHover extends Pick<LineRuns, 'sets'> {
  inputs: Some<InputRow>;
  /** How often it ran outside any input. */
  background: number;
}

/** All that the editor asks about one profile. Answers stay small: the extension host must unpack them. */
export class Analyst {
  private subject!: Subject;
  private coverage!: Coverage;
  private countsOf!: (file: number) => UnitCounts[];
  private stored!: { bytes: Buffer; file: string };
  private compared: Compared | undefined;
  private comparing: Promise<unknown> = Promise.resolve();
  private profileForPage: Uint8Array[] | undefined;

  open(file: string): void {
    this.stored = { bytes: Buffer.concat([...readChunks(file, file)]), file };
    this.subject = new Subject(decodeProfile([this.stored.bytes], file));
  }

  /** Counts coverage, which most other questions need. */
  summarize(): Summary {
    const { profile } = this.subject;
    this.coverage = coverageOf(profile);
    this.countsOf = countFiles(profile, profile.inputs);
    const { name, created, origin, sets: namedSets } = profile;
    const all =
      origin.kind === 'command' ? [...(surroundingsOf(profile)?.commands ?? []), origin.command] : [];
    const commands = [...new Map(all.map((words) => [JSON.stringify(words), words])).values()];
    const { total, files, notes } = this.coverage;
    return {
      name,
      created,
      origin,
      commands,
      namedSets,
      notes: notes.slice(0, 20),
      sets: listSets(profile),
      hasCounts: profile.inputs.length > 0,
      total,
      files,
    };
  }

  /** Compares the wanted sets if the profile has them, else its default ones, if it has those. */
  compare(wanted?: [string, string]): Promise<Findings | undefined> {
    const { profile } = this.subject;
    const filled = listSets(profile).flatMap(({ name, inputs }) => (inputs > 0 ? name : []));
    const sets = wanted?.every((name) => filled.includes(name)) ? wanted : comparableSets(profile);
    const findings = this.comparing.then(async () => {
      this.compared = sets && (await compareInWorker({ ...this.stored, sets }));
      return this.compared && findingsOf(this.subject, this.compared.excerpt);
    });
    this.comparing = findings.catch(() => {});
    return findings;
  }

  /** Does the slow part of `report` ahead of time. */
  prepareReport(): void {
    this.profileForPage ??= profileData(this.subject.profile, this.coverage).map(packed);
  }

  async report(): Promise<SentData> {
    return sentData(await this.reportLines());
  }

  private async reportLines(): Promise<Uint8Array[]> {
    this.prepareReport();
    await this.comparing;
    const compared =
      (await this.compared?.forPage) ?? comparisonData(this.subject.profile, undefined).map(packed);
    return [...this.profileForPage!, ...compared];
  }

  async saveReport(file: string): Promise<void> {
    writeFileSync(file, standaloneHtml((await this.reportLines()).map((line) => inflateRawSync(line))));
  }

  findingsIn(file: number): Finding[] {
    const excerpt = this.compared?.excerpt;
    return divergencesIn(excerpt, file)
      .slice(0, 200)
      .map((each) => findingOf(this.subject, excerpt!.comparison, each));
  }

  inputsOfFinding(index: number): Some<InputRow> {
    const { divergences, sets } = this.compared!.excerpt.comparison;
    const pathIds = new Set(divergences[index].pathIds);
    const inputs = inputsOfSet(this.subject.profile, sets[1]).filter((input) => ranAnyOf(input, pathIds));
    return this.subject.someInputs(inputs, MOST_INPUTS);
  }

  inputsOfPath({ file, unit, number }: PathAddress): Some<InputRow> {
    const { paths, inputs } = this.subject.profile;
    const id = paths.findIndex((path) => path.file === file && path.unit === unit && path.number === number);
    const pathIds = new Set([id]);
    return this.subject.someInputs(
      inputs.filter((input) => ranAnyOf(input, pathIds)),
      MOST_INPUTS,
    );
  }

  inputsOfSet(set: string): Some<InputRow> {
    return this.subject.someInputs(inputsOfSet(this.subject.profile, set), 200);
  }

  input(index: number): InputRow {
    return this.subject.inputRow(this.subject.profile.inputs[index]);
  }

  functionsIn(file: number): FunctionMark[] {
    const { units } = this.subject.profile.files[file];
    return this.coverage.functions
      .filter(({ fileIndex, kind, paths }) => fileIndex === file && kind === 'function' && paths.total > 1)
      .map(({ unitIndex: unit, paths, cut }) => {
        return {
          unit,
          name: this.spot(file, units[unit].nameSpan),
          whole: this.spot(file, units[unit]),
          paths,
          cut,
        };
      });
  }

  lineHover(file: number, point: Point): LineHover | undefined {
    const { profile } = this.subject;
    const { path, lines } = profile.files[file];
    const { hasCode, sets, inputs } = lineRuns(profile, {
      file: path,
      line: lines.lineAt(this.offset(file, point)),
    });
    if (!hasCode) return undefined;
    const ran = inputs.map(({ input }) => input);
    const background = inputs.reduce(
      (sum, { input, count }) => sum + (input.kind === 'input' ? 0 : count),
      0,
    );
    return { sets, inputs: this.subject.someInputs(ran, 5), background };
  }

  /** For everything, or for one set or one input alone. */
  gutters(file: number, only?: string | number): Gutters {
    const { profile } = this.subject;
    if (only === undefined) return guttersOf(this.subject, file, this.countsOf(file));
    const inputs = typeof only === 'string' ? inputsForCoverage(profile, only) : [profile.inputs[only]];
    return guttersOf(this.subject, file, countFiles(profile, inputs)(file));
  }

  filterChoices(): FilterChoices {
    return filterChoices(this.subject);
  }

  drawPath(address: PathAddress): PathDrawing {
    return drawPath(this.subject, address);
  }

  pathChoices(file: number, unit: number): Some<PathChoice> {
    return pathChoices(this.subject, file, unit);
  }

  sir(): SirDetails | undefined {
    return this.subject.profile.details?.sir as SirDetails | undefined;
  }

  axioms(): AxiomDetails | undefined {
    return this.subject.profile.details?.axioms as AxiomDetails | undefined;
  }

  hazards(): Hazard[] {
    return (this.subject.profile.details?.shared as SharedModel | undefined)?.hazards.slice(0, 200) ?? [];
  }

  soak(): SoakResult | undefined {
    const result = soakOf(this.subject.profile);
    const findings = result?.findings
      .slice(0, 200)
      .map((each) => ({ ...each, suspects: each.suspects.slice(0, 5) }));
    return result && { ...result, findings: findings!, series: [] };
  }

  /** The first one stops: on the pass that takes `path`, or else on the one that diverges in the line of `stop`. */
  breakpoints(input: number, stop: Spot, path?: PathAddress): { spot: Spot; condition?: string }[] {
    const { profile } = this.subject;
    const { file } = stop;
    const span = { start: this.offset(file, stop.start), end: this.offset(file, stop.end) };
    const line = profile.files[file].lines.lineAt(span.start);
    const diverging = divergencesIn(this.compared?.excerpt, file)
      .filter((each) => each.line === line)
      .sort((a, b) => Number(b.span.start === span.start) - Number(a.span.start === span.start))
      .flatMap(({ pathIds, span }) => {
        const id = pathIds.find((each) => ranAnyOf(profile.inputs[input], new Set([each])));
        return id === undefined ? [] : { path: profile.paths[id], span };
      });
    const wanted = path ? { path, span } : diverging.at(0);
    const planned = wanted ? breakpointsFor(profile, input, wanted.path, wanted.span) : [];
    if (planned.length === 0) return [{ spot: this.lineSpot(file, line) }];
    return planned.map(({ offset, condition }) => ({
      spot: this.spot(file, { start: offset, end: offset }),
      condition,
    }));
  }

  testName(index: number): TestName | undefined {
    return testNameOf(this.subject.profile, index);
  }

  source(file: number): string {
    return this.subject.source(file).text;
  }

  align(file: number, edited: string): Int32Array | undefined {
    return this.subject.source(file).align(edited);
  }

  spot(file: number, span: Span): Spot {
    return this.subject.spot(file, span);
  }

  lineSpot(file: number, line: number): Spot {
    return this.spot(file, this.subject.lineSpan(file, line));
  }

  offset(file: number, point: Point): number {
    return this.subject.source(file).offset(point);
  }
}
