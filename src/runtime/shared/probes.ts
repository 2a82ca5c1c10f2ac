/** The calls that instrumented code makes. Each gives back one of its arguments, and runs no code of the program. */
import { types } from 'node:util';
import { beginWrite, commit, endChange, read } from './access';
import { accessBuffer, accessBufferMethod, nameBuffer } from './buffers';
import { isObject, kindOfObject, kindOfValue, type ObjectKind, Shadow, shadowOf } from './cells';
import { callMethod, readSize, readWhole, replaceAll } from './collections';
import { tell } from './facts';
import { FunctionFlows } from './flows';
import { Frame, stack } from './frame';
import { latestAt } from './held';
import { Site, type Variable } from './names';
import type { FileTable } from './table';

const { parse } = JSON;
const { keys } = Object;
const enqueue = queueMicrotask;

const tables = new Map<
  string,
  { exported: FileTable['exported']; sites: Site[]; functions: FunctionFlows[] }
>();
const exportedVariables = new Map<string, { scope: Shadow; site: Site }>();

/** One evaluation of a module. */
export class ProbedFile {
  readonly scope = new Shadow(undefined);
  private readonly functions: FunctionFlows[];
  private readonly sites: Site[];

  constructor(json: string) {
    if (tables.size === 0) tell({ is: 'probed' });
    if (!tables.has(json)) {
      const table = parse(json) as FileTable;
      const sites = table.sites.map((info) => new Site(table, info));
      for (const site of sites) if (site.info.via !== undefined) site.via = sites[site.info.via];
      tables.set(json, {
        exported: table.exported,
        sites,
        functions: table.functions.map((info) => new FunctionFlows(info)),
      });
    }
    const { exported, sites, functions } = tables.get(json)!;
    this.sites = sites;
    this.functions = functions;
    for (const [key, site] of Object.entries(exported)) {
      exportedVariables.set(key, { scope: this.scope, site: this.sites[site] });
    }
  }

  enter(index: number, outer?: Frame): Probes {
    // A module body can't be put in a `try`, so it may throw or return without leaving the stack.
    if (index === 0 && !stack.top) enqueue(() => (stack.top = undefined));
    return new Probes(this.sites, this.functions[index], outer);
  }
}

class Probes extends Frame {
  /** Names an object after the variable that it is made for. */
  name<T>(index: number, object: T): T {
    if (!isObject(object)) return object;
    const site = this.sites[index];
    const shadow = this.shadowOf(object, site);
    if (!shadow.isShared) shadow.name = site.label;
    shadow.task ??= this.task;
    if (kindOf(object, shadow) === 'SharedArrayBuffer')
      nameBuffer(object as unknown as ArrayBufferView, site.label);
    return object;
  }

  get<T>(index: number, scope: Shadow, value?: T): T | undefined {
    const site = this.sites[index];
    read(this, site, scope.value(site.key), site.label);
    return value;
  }

  getImport<T>(index: number, value?: T): T | undefined {
    const site = this.sites[index];
    const source = exportedVariables.get(site.key);
    if (source) read(this, site, source.scope.value(source.site.key), source.site.label);
    return value;
  }

  set<T>(index: number, value: T, scope: Shadow): T {
    const site = this.sites[index];
    this.assign(site, scope, site.key, site.label, value);
    return value;
  }

  read<T>(index: number, object: T): T {
    if (!isObject(object)) return object;
    const site = this.sites[index];
    const shadow = this.shadowOf(object, site);
    if (site.isSize && kindOf(object, shadow) !== 'object') {
      if (shadow.kind !== 'SharedArrayBuffer' && shadow.kind !== 'typed array') readSize(this, site, shadow);
    } else {
      read(this, site, shadow.value(site.key), site.fieldOf(shadow.name!));
    }
    return object;
  }

  readAt<T>(index: number, object: unknown, key: T): T {
    if (!isObject(object) || isObject(key)) return key;
    const site = this.sites[index];
    const shadow = this.shadowOf(object, site);
    if (kindOf(object, shadow) === 'SharedArrayBuffer')
      accessBuffer(this, site, object as ArrayBufferView, key, false);
    else read(this, site, shadow.value(cellKey(key)), shadow.name!);
    return key;
  }

  readAll<T>(index: number, object: T): T {
    if (!isObject(object)) return object;
    const site = this.sites[index];
    const shadow = this.shadowOf(object, site);
    if (kindOf(object, shadow) !== 'SharedArrayBuffer') readWhole(this, site, shadow);
    else accessBufferMethod(this, site, 'scan', object as unknown as ArrayBufferView, 0, 0);
    return object;
  }

  write<T>(index: number, value: T, object: unknown): T {
    if (!isObject(object)) return value;
    const site = this.sites[index];
    const shadow = this.shadowOf(object, site);
    if (site.key === 'length' && kindOf(object, shadow) === 'Array')
      replaceAll(this, site, shadow, site.isUpdate);
    else this.assign(site, shadow, site.key, site.fieldOf(shadow.name!), value);
    return value;
  }

  writeAt<T>(index: number, value: T, object: unknown, key: unknown): T {
    if (!isObject(object) || isObject(key)) return value;
    const site = this.sites[index];
    const shadow = this.shadowOf(object, site);
    if (kindOf(object, shadow) === 'SharedArrayBuffer') {
      accessBuffer(this, site, object as ArrayBufferView, key, true);
    } else {
      this.assign(site, shadow, cellKey(key), shadow.name!, value);
      endChange(this, site, shadow, true);
    }
    return value;
  }

  /** Before `Object.assign(object, source)`. */
  writeFrom<T>(index: number, source: T, object: unknown): T {
    if (!isObject(source) || types.isProxy(source) || types.isModuleNamespaceObject(source)) return source;
    for (const key of keys(source)) this.writeAt(index, source, object, key);
    return source;
  }

  /** After a comparison by size, in which the site's read gave `value`. With a `slope` of 1, more speaks for true. */
  compared<T>(index: number, outcome: T, value: unknown, slope: number): T {
    const site = this.sites[index];
    const read = typeof value === 'number' && latestAt(this.reads?.[site.step], site);
    const way = outcome ? slope : -slope;
    if (read) read.bound = { value, way: read.bound && read.bound.way !== way ? 0 : way };
    return outcome;
  }

  /** After `delete`. Without a key, the site has it. */
  remove(index: number, result: boolean, object: unknown, key?: unknown): boolean {
    const site = this.sites[index];
    if (site.key) this.write(index, undefined, object);
    else this.writeAt(index, undefined, object, key);
    if (isObject(object) && !isObject(key)) this.shadowOf(object, site).forget(site.key || cellKey(key));
    return result;
  }

  /** `last` is the method's last argument, and `first` its first. */
  method<T>(index: number, last: T, object: unknown, first?: unknown): T {
    if (!isObject(object)) return last;
    const site = this.sites[index];
    const shadow = this.shadowOf(object, site);
    const kind = kindOf(object, shadow);
    if (site.arity === 1) first = last;
    const { effect } = site;
    if (kind === 'SharedArrayBuffer')
      accessBufferMethod(this, site, effect, object as ArrayBufferView, first, last);
    else if (kind !== 'object')
      callMethod(this, site, effect, object, shadow, first, effect === 'put' ? kindOfValue(last) : 'other');
    else if (site.via?.variable) site.via.note(site.via.variable, this.task, false);
    return last;
  }

  bareMethod<T>(index: number, object: T): T {
    this.method(index, undefined, object);
    return object;
  }

  /** Between the arguments of an `Atomics` call and the call. */
  atomic<T>(index: number, last: T): T {
    this.atomicSite = this.sites[index];
    return last;
  }

  private shadowOf(object: object, site: Site): Shadow {
    if (object !== this.object) this.shadow = shadowOf((this.object = object), site);
    return this.shadow!;
  }

  private assign(site: Site, shadow: Shadow, key: unknown, variable: Variable, value: unknown): void {
    const cell = shadow.value(key);
    if (variable.type === undefined && value !== undefined && value !== null) variable.setType(typeof value);
    beginWrite(this, site, [cell], variable, site.isUpdate);
    commit(
      this,
      site,
      cell,
      typeof value === 'number' ? value + site.offset : kindOfValue(value),
      site.isUpdate,
    );
  }
}

function kindOf(object: object, shadow: Shadow): ObjectKind {
  const kind = (shadow.kind ??= kindOfObject(object));
  const name = shadow.name!;
  if (name.type === undefined || (name.type === 'object' && kind !== 'object')) name.setType(kind);
  return kind;
}

/** `a[1]` and `a['1']` are one cell. */
function cellKey(key: unknown): unknown {
  if (typeof key === 'number' || typeof key === 'symbol') return key;
  const text = String(key);
  const first = text.charCodeAt(0);
  return first >= 48 && first <= 57 && String(Number(text)) === text ? Number(text) : text;
}
