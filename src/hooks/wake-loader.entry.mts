// Requiring this makes Node start its ES module loader and read a module through it: see module-loader.ts.
import './wake-loader.mjs?again';
