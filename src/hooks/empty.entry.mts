// Node's ES module loader is made to read this: see module-loader.ts.
export {};
