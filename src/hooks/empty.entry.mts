// Requiring an ES module is what starts Node's ES module loader: see loaders.ts.
export {};
