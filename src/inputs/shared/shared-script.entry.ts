/** Runs a script that Node can't load by itself, such as TypeScript. Its arguments: the script, the compile cache. */
import { Loader } from '../load/loader';

const [script, cacheDir] = process.argv.slice(2);
process.argv.splice(1, 3, script);
void new Loader(cacheDir).load(script);
