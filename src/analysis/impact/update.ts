/** Joins a run of the affected inputs with what the old profile knows of the others. */
import { testDetailsOf } from '../../hooks/runners/test-details';
import { inputKey } from '../../hooks/surroundings';
import { addCount, type PathCounts, ProfileBuilder, toPathCounts } from '../../profile/builder';
import type { Input, Profile, ProfiledFile } from '../../profile/profile';
import { PathCarrier } from './carry';
import type { Difference } from './difference';
import type { Selection } from './selection';

export class ProfileUpdate {
  /** The keys of the inputs that need not run. */
  readonly kept = new Set<string>();
  /** Test files that need not even load. */
  readonly idleFiles = new Set<string>();
  /** False if the old profile holds all that there is to know. */
  readonly mustRun: boolean;
  private readonly stale: Set<number>;
  private readonly carrier: PathCarrier;
  private readonly old: Profile;

  /** `fileOf` gives a file as it is now. */
  constructor(
    private readonly difference: Difference,
    selection: Selection,
    private readonly fileOf: (path: string) => ProfiledFile | undefined,
  ) {
    const { inputs } = (this.old = difference.profile);
    const { suite, runs } = selection.trace;
    this.carrier = new PathCarrier(difference, (path) => fileOf(path)?.units ?? []);
    const stale = (this.stale = new Set(selection.stale));
    // After a failure, a runner may have left tests out that it would run now.
    const hasFailures = inputs.some(({ outcome }) => outcome === 'failed');
    inputs.forEach(({ spectrum, outcome }, index) => {
      if ((hasFailures && outcome === 'skipped') || spectrum.ids.some((id) => !this.carrier.carry(id)))
        stale.add(index);
    });
    // Set-up runs only for the sake of some test, and a test runs whole, with all of its attempts.
    for (const index of [...stale]) {
      const heirs =
        suite.isSetUp(index) && testDetailsOf(inputs[index])?.role !== 'load' ? suite.heirsOf(index) : [];
      if (heirs.length > 0 && !heirs.some((heir) => stale.has(heir))) stale.add(heirs[0]);
    }
    for (const index of stale)
      for (const relative of [...runs.subtests.around(index), ...runs.subtests.within(index)])
        stale.add(relative);
    const staleKeys = new Set([...stale].map((index) => inputKey(inputs[index])));
    inputs.forEach((input, index) => {
      if (staleKeys.has(inputKey(input))) stale.add(index);
      else if (input.kind === 'input') this.kept.add(inputKey(input));
    });

    const busyFiles = new Set(
      [...[...stale].map((index) => inputs[index]), ...selection.impact.affected].map(({ file }) => file),
    );
    for (const { file } of hasFailures ? [] : inputs)
      if (file && !busyFiles.has(file)) this.idleFiles.add(file);
    const isThere = (file: string | undefined): boolean =>
      !file || difference.projects.after.version.textOf(file) !== undefined;
    this.mustRun = [...busyFiles].some(isThere);
  }

  /** `fresh` are the new recordings; the first holds every included file. */
  apply(fresh: Profile[]): Profile {
    const { old } = this;
    const builder = new ProfileBuilder();
    for (const profile of fresh) {
      builder.addProfile(profile);
      for (const note of profile.notes) builder.notes.add(note);
    }
    const ran = [...builder.inputs];
    const ranKeys = new Set(ran.map(inputKey));
    const loads = ran.filter((input) => testDetailsOf(input)?.role === 'load');
    const unloadable = loads.filter(({ outcome }) => outcome === 'failed');
    // Mocha runs nothing at all if one file fails to load.
    const isLost = ({ file }: Input): boolean =>
      unloadable.some((load) => load.file === file || testDetailsOf(load)!.runner === 'mocha');
    const isMocha = ran.some((input) => testDetailsOf(input)?.runner === 'mocha');

    const indexes = new Map<string, number>();
    const carry = (
      { spectrum }: Input,
      skips?: (file: number) => boolean,
      counts: PathCounts = new Map(),
    ): PathCounts => {
      spectrum.ids.forEach((id, index) => {
        const carried = this.carrier.carry(id);
        if (!carried) return;
        const { path, unit, number } = carried;
        if (!indexes.has(path))
          indexes.set(path, builder.addFile(this.currentFile(old.files[old.paths[id].file])));
        if (!skips?.(indexes.get(path)!))
          addCount(counts, builder.pathId(indexes.get(path)!, unit, number), spectrum.counts[index]);
      });
      return counts;
    };

    old.inputs.forEach((input, index) => {
      const key = inputKey(input);
      const role = testDetailsOf(input)?.role;
      if (this.stale.has(index) || isLost(input) || (role === 'load' && isMocha)) return;
      if (role === 'overlap' && !this.idleFiles.has(input.file!)) return;
      if (!ranKeys.has(key)) return builder.addInput(input, carry(input));
      // Work outside any input is one entry, and this time it loaded only what the affected inputs need.
      const at =
        key === ''
          ? builder.inputs.findIndex((each) => each.kind === 'background' && each.name === input.name)
          : -1;
      if (at < 0) return key === '' ? builder.addInput(input, carry(input)) : undefined;
      const [{ spectrum }] = builder.inputs.splice(at, 1);
      const loaded = new Set([...spectrum.ids].map((id) => builder.paths[id].file));
      const counts = toPathCounts(spectrum);
      builder.addInput(
        input,
        carry(input, (file) => loaded.has(file), counts),
      );
    });

    this.restoreOrder(builder.inputs);
    const { name, origin } = old;
    const sets = [
      ...new Set([
        ...(origin.kind === 'inputs' ? [] : old.sets),
        ...fresh.flatMap((profile) => profile.sets),
      ]),
    ];
    return builder.build({ name, origin, sets, details: { ...old.details, ...fresh.at(-1)!.details } });
  }

  private currentFile(file: ProfiledFile): ProfiledFile {
    return this.difference.files.has(file.path) ? this.fileOf(file.path)! : file;
  }

  /** Inputs keep their old places. A new one stays behind the one that it followed. */
  private restoreOrder(inputs: Input[]): void {
    const places = new Map(this.old.inputs.map((input, index) => [inputKey(input), index]));
    const order = new Map<Input, number>();
    inputs.forEach((input, index) => {
      const previous = inputs[index - 1];
      const fallback =
        previous && previous.file === input.file
          ? order.get(previous)!
          : places.size + this.old.inputs.length;
      order.set(
        input,
        (input.details?.position as number | undefined) ?? places.get(inputKey(input)) ?? fallback,
      );
    });
    inputs.sort((a, b) => order.get(a)! - order.get(b)!);
  }
}
