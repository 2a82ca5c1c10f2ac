import { readFile } from 'node:fs/promises';
import { basename, resolve } from 'node:path';
import { Alignment } from './alignment';
import type { Analyst, Summary } from './analyst/analyst';
import type { Findings } from './analyst/findings';
import { vscode } from './vscode';
import type { Asked, WorkerClient } from './worker-client';

/** Read-only documents with the source that a profile holds. */
export const STORED_SCHEME = 'path-spectra';
export const PROFILED_DOCUMENTS = [{ scheme: 'file' }, { scheme: STORED_SCHEME }];

export interface ProfileLocation {
  file: string;
  /** What the profile's paths are relative to. */
  root: string;
  /** It was not found in a store of this workspace: it came from CI, say. */
  foreign?: boolean;
}

/** The profile on show, and how its files relate to the editor's documents. */
export class OpenProfile implements vscode.Disposable {
  readonly ask: Asked<Analyst>;
  /** The sets that the user chose to compare. They outlast profiling again. */
  chosenSets: [string, string] | undefined;
  findings: Findings | undefined;
  /** The first comparison is still under way. */
  isComparing = true;
  private readonly indexes = new Map<string, number>();
  private readonly alignments = new WeakMap<vscode.TextDocument, [number, Promise<Alignment>]>();

  constructor(
    readonly location: ProfileLocation,
    readonly summary: Summary,
    private readonly worker: WorkerClient<Analyst>,
  ) {
    this.ask = worker.ask;
    summary.files.forEach((_, file) => this.indexes.set(pathKey(this.pathOf(file)), file));
  }

  /** A path as the profile spells it. */
  uriOf(path: string): vscode.Uri {
    return vscode.Uri.file(resolve(this.location.root, path));
  }

  workingUri(file: number): vscode.Uri {
    return this.uriOf(this.summary.files[file].file);
  }

  storedUri(file: number): vscode.Uri {
    const path = `/as profiled/${this.summary.files[file].file.replaceAll('../', '')}`;
    return vscode.Uri.from({ scheme: STORED_SCHEME, path, query: `${file} ${this.summary.created}` });
  }

  /** Such as `age.js:12`. */
  placeOf({ file, start }: { file: number; start: { line: number } }): string {
    return `${basename(this.summary.files[file].file)}:${start.line + 1}`;
  }

  fileOf(uri: vscode.Uri): number | undefined {
    if (uri.scheme === 'file') return this.indexes.get(pathKey(uri.fsPath));
    const [file, created] = uri.query.split(' ');
    return uri.scheme === STORED_SCHEME && created === this.summary.created ? Number(file) : undefined;
  }

  /** Undefined for a document that was not profiled. */
  async align(document: vscode.TextDocument): Promise<Alignment | undefined> {
    const file = this.fileOf(document.uri);
    if (file === undefined) return undefined;
    for (;;) {
      const { version } = document;
      if (this.alignments.get(document)?.[0] !== version) {
        this.alignments.set(document, [version, this.alignText(file, document.getText())]);
      }
      const alignment = await this.alignments.get(document)![1];
      if (document.version === version) return alignment;
    }
  }

  /** The same for a file that may not be open. Undefined if the checkout lacks it. */
  async alignWorkingFile(file: number): Promise<Alignment | undefined> {
    const isThisFile = ({ uri }: vscode.TextDocument): boolean =>
      uri.scheme === 'file' && this.fileOf(uri) === file;
    const document = vscode.workspace.textDocuments.find(isThisFile);
    if (document) return this.align(document);
    const text = await readFile(this.pathOf(file), 'utf8').catch(() => undefined);
    return text === undefined ? undefined : this.alignText(file, text);
  }

  /** The working file where that will do, else the stored source. A foreign profile needs an exact match. */
  async bestSource(
    file: number,
    willDo: (alignment: Alignment) => unknown = () => true,
  ): Promise<{ uri: vscode.Uri; alignment: Alignment }> {
    const alignment = await this.alignWorkingFile(file);
    return alignment && (this.location.foreign ? alignment.isExact : willDo(alignment))
      ? { uri: this.workingUri(file), alignment }
      : { uri: this.storedUri(file), alignment: new Alignment(file, undefined) };
  }

  dispose(): void {
    this.worker.dispose();
  }

  private pathOf(file: number): string {
    return resolve(this.location.root, this.summary.files[file].file);
  }

  private async alignText(file: number, text: string): Promise<Alignment> {
    return new Alignment(file, await this.ask.align(file, text));
  }
}

/** On Windows, even the drive's letter comes in either case. */
function pathKey(path: string): string {
  return process.platform === 'win32' ? path.toLowerCase() : path;
}
