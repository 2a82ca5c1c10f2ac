/** What the instrumenter knows about a file. It travels inside the file's code, as JSON. */

/** All the probes' names begin with this one. */
export const SHARED_RUNTIME = '__covS';

/** Every insertion lies between these two, so that `toString()` can give a function's own text. */
export const INSERTION_START = ' /*<s*/';
export const INSERTION_END = '/*s>*/';

export interface FileTable {
  path: string;
  /** The module body comes first. */
  functions: FunctionInfo[];
  sites: SiteInfo[];
  /** Sites that declare an exported `let`, by `exportKey`. */
  exported: Record<string, number>;
}

/** The step that stands for a function's arguments. */
export const ARGUMENTS_STEP = 0;
/** The step that stands for what it returns, or resolves a promise with. */
export const RESULT_STEP = 1;

export interface FunctionInfo {
  name: string;
  isAsync: boolean;
  isGenerator: boolean;
  /** It awaits one of its parameters, and so takes in what other tasks give after it began. */
  awaitsArgument: boolean;
  /** The step of the enclosing function in which this one is written. */
  parentStep: number;
  /** `continuation`: a callback that carries on its parent's work. `invoked`: called where it is written. */
  role: 'module' | 'plain' | 'continuation' | 'invoked';
  steps: StepInfo[];
}

/** A statement or a condition. A local variable is a step too, which uses the steps that assign it. */
export interface StepInfo {
  line: number;
  /** The steps whose values flow into it, as pairs: how many functions outwards, and which step there. */
  uses: number[];
  /** The step that decides whether this one runs. */
  guard?: number;
  /** The condition of the `if` in whose branch it lies. */
  branchOf?: number;
  /** Names that are passed to its awaited call: they are callbacks, not that call. */
  passes?: string[];
  /** The first and last lines of the decisions that its value reaches. */
  feeds?: [number, number][];
}

/** A place that reads or writes. */
export interface SiteInfo {
  line: number;
  function: number;
  step: number;
  /** What to call the variable, or the object if it has no name yet. */
  label: string;
  /** The line that declares the label, which tells equal labels apart. */
  declared?: number;
  /** The property, variable or method, unless it is computed. */
  key?: string;
  /** The site that read the object: in `this.items.push(x)`, the one for `this.items`. */
  via?: number;
  /** It only leads to the contents of a collection, so the views leave it out. */
  isQuiet?: boolean;
  /** The value is used as an object at once, with no test. */
  isDereferenced?: boolean;
  /** A write that builds on the old value, such as `+=`. */
  isUpdate?: boolean;
  /** For `x++` and `x--`: how far the new value is from the one that they give. */
  offset?: number;
  /** The value goes straight into `Math.max` or `Math.min`. */
  isClamped?: boolean;
  /** For a read: the fields that are taken from its value. For a write of `{ ...old, a, b }`: those that it sets. */
  fields?: (string | undefined)[];
  /** For a method: how many arguments it is given. */
  arity?: number;
  /** The first and last lines of the decision in whose test it stands. */
  decision?: [number, number];
}

/** What the methods of arrays, typed arrays, maps, sets and data views do to their contents. */
export const METHOD_EFFECTS = new Map(
  Object.entries({
    get: 'get',
    has: 'has includes',
    locate: 'indexOf lastIndexOf',
    put: 'set add',
    delete: 'delete',
    append: 'push unshift',
    remove: 'pop shift splice',
    replace: 'clear fill',
    reorder: 'sort reverse copyWithin',
    scan: 'at concat entries every filter find findIndex findLast findLastIndex flat flatMap forEach join keys map reduce reduceRight slice some toReversed toSorted toSpliced values with',
    load: 'getInt8 getUint8 getInt16 getUint16 getInt32 getUint32 getFloat32 getFloat64 getBigInt64 getBigUint64',
    store:
      'setInt8 setUint8 setInt16 setUint16 setInt32 setUint32 setFloat32 setFloat64 setBigInt64 setBigUint64',
  }).flatMap(([effect, names]) => names.split(' ').map((name) => [name, effect])),
);
