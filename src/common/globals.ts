/** The build puts these in place of the globals, which a program that runs beside us may replace or delete. */
export const { Array, Buffer, JSON, Map, Math, Number, Object, process, Reflect, Set, String, Symbol } =
  globalThis;
