/** The first text of an inputs file, as a snippet whose tab stops are the arguments. */
import type { Parameter, Signature } from './analyst/signatures';

export interface Starter {
  name: string;
  snippet: string;
}

const SETS = {
  works: 'Calls that behave. The more of them, the sharper the answer.',
  misbehaves: "Calls that don't.",
};

/** `source` is the name of the function's file, which lies beside the inputs file. */
export function starterFor(source: string, signature: Signature): Starter {
  const stem = source.replace(/\.[^.]+$/, '');
  const owner = signature.path.slice(0, -1).filter((part) => part !== 'default');
  const name = [...new Set([stem, ...owner, signature.name])].join('.').replace(/[\\/:*?"<>|]/g, '_');
  return signature.construction
    ? { name: `${name}.inputs.ts`, snippet: methodSnippet(source, signature, signature.construction) }
    : { name: `${name}.inputs.json`, snippet: functionSnippet(source, signature) };
}

function functionSnippet(source: string, signature: Signature): string {
  const target = JSON.stringify(`./${source}#${signature.path.join('.')}`);
  const stops = tabStops();
  const sets = Object.entries(SETS).map(
    ([set, about]) => `    // ${about}\n    "${set}": [\n      [${stops(signature.parameters)}]\n    ]`,
  );
  return `{\n  "function": ${literal(target)},\n  // ${usage(signature)}\n  "sets": {\n${sets.join(',\n')}\n  }\n}\n`;
}

function methodSnippet(source: string, signature: Signature, construction: Parameter[]): string {
  const [exported, ...properties] = signature.path;
  const imported = exported === 'default' ? 'Subject' : exported;
  const stops = tabStops();
  const instance = `new ${literal([imported, ...properties.slice(0, -1)].join('.'))}(${stops(construction)})`;
  const sets = Object.entries(SETS).map(
    ([set, about]) => `  // ${about}\n  ${set}: [[${stops(signature.parameters)}]],\n`,
  );
  // TypeScript refuses an import that ends in `.ts`, unless the project allows it.
  const specifier = `./${source.replace(/\.([cm]?)tsx?$/, '.$1js')}`;
  const method = literal(signature.name);
  const className = literal([imported, ...properties.slice(0, -1)].join('.'));
  return [
    literal(
      `import ${exported === 'default' ? imported : `{ ${imported} }`} from ${JSON.stringify(specifier)};\n`,
    ),
    `export function run(...args: Parameters<${className}['${method}']>) {\n  return ${instance}.${method}(...args);\n}\n`,
    `// ${usage(signature)}\nexport const sets = {\n${sets.join('')}};\n`,
  ].join('\n');
}

function usage({ name, parameters }: Signature): string {
  return literal(
    `Each input is the arguments of one call of ${name}: [${parameters.map(({ name }) => name).join(', ')}]`,
  );
}

function tabStops(): (parameters: Parameter[]) => string {
  let stop = 0;
  return (parameters) => parameters.map(({ sample }) => `\${${++stop}:${literal(sample)}}`).join(', ');
}

function literal(text: string): string {
  return text.replace(/[$}\\]/g, '\\$&');
}
