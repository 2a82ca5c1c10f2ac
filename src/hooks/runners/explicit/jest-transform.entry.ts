/** For Jest's `transform`: adds probes, then calls the transformer `inner` with `options`. */
import { createHash } from 'node:crypto';
import { probedSource } from '../probed-source';
import { requireFromProject } from './require-from-project';

interface Context {
  config: { rootDir: string };
  configString: string;
}

interface Transformer {
  createTransformer?(options: unknown): Transformer;
  process(source: string, file: string, context: Context): unknown;
  getCacheKey?(source: string, file: string, context: Context): string;
}

function createTransformer({ inner = 'babel-jest', options = {} } = {}): Transformer {
  let transformer: Transformer | undefined;
  const innerFor = ({ config }: Context): Transformer => {
    if (transformer) return transformer;
    const loaded = requireFromProject<Transformer>(inner, config.rootDir);
    return (transformer = loaded.createTransformer?.(options) ?? loaded);
  };
  const forInner = (context: Context): Context =>
    Object.assign({ ...context }, { transformerConfig: options });
  return {
    process: (source, file, context) =>
      innerFor(context).process(probedSource(file, source), file, forInner(context)),
    getCacheKey(source, file, context) {
      const probed = probedSource(file, source);
      const theirs =
        innerFor(context).getCacheKey?.(probed, file, forInner(context)) ?? file + context.configString;
      return createHash('sha1').update(theirs).update(probed).digest('hex');
    },
  };
}

export default { createTransformer };
