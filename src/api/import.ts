import { DEFAULT_NAME } from '../inputs/command/launch';
import { noteStart, type ReportChoice, ReportImporter } from '../inputs/import-reports';
import { checkSetName, type JoinOptions, joinProfiles, whatStays } from '../profile/join';
import { withLock } from '../profile/lock';
import type { Profile } from '../profile/profile';
import { Store, type StoreOptions } from '../profile/store';

export interface ImportOptions extends StoreOptions, ReportChoice, JoinOptions {}

export interface ImportResult {
  profile: string;
  set: string;
  /** One for each report that ran some of the project. */
  inputs: number;
  files: string[];
  notes: string[];
}

/** Reads V8 or Istanbul coverage into a set, by default `imported`, of a profile, by default `run`. */
export async function importCoverage(options: ImportOptions): Promise<ImportResult> {
  const { set = 'imported', append, profile: name = DEFAULT_NAME } = options;
  checkSetName(set);
  const store = new Store(options);
  const readEarlier = (): Profile | undefined => {
    const stays = store.names().includes(name) ? whatStays(store.read(name), { set, append }) : undefined;
    return (
      stays && { ...stays, notes: stays.notes.filter((note) => append || !note.startsWith(noteStart(set))) }
    );
  };
  const importer = new ReportImporter(store.cwd, options, readEarlier()?.files);
  await importer.addTo(set);
  const imported = importer.builder.build({
    name,
    sets: [set],
    origin: { kind: 'other', description: 'imported coverage' },
  });
  store.folder();
  await withLock(`${store.fileOf(name)}.lock`, () => {
    const earlier = readEarlier();
    const latest = { ...imported, origin: earlier?.origin ?? imported.origin };
    store.write(joinProfiles(earlier, latest, 'Import into another profile with --profile.'));
  });
  const { inputs, files, notes } = imported;
  return { profile: name, set, inputs: inputs.length, files: files.map(({ path }) => path).sort(), notes };
}
